"""Everyday names for what a command does, and the commands that do it (as patterns: see `checking.commands`)."""

from typing import NamedTuple


class Action(NamedTuple):
    names: str  # A regular expression.
    commands: str  # Separated by semicolons.
    # An everyday action counts only when the sentence says no more: "don't commit secrets" forbids no commit.
    everyday: bool = False


def _near(first: str, second: str) -> str:
    """Two words with at most three between them."""
    return rf"(?:{first})\S*(?: (?!(?:in|on|of|from|without) )\S+){{0,3}}? ?(?:{second})"


_JS = "npm|pnpm|yarn|bun"
_PUSH = r"push(?:e[sd]|ing)?|푸[시쉬]"
_COMMIT = r"commit(?:s|t?ing|ted)?|커밋"
_MERGE = r"merg(?:es?|ing)|(?<!나)머지|병합"
_DELETE = r"delet(?:e|ing)|remov(?:e|ing)|drop(?:ping)?|wip(?:e|ing)|prun(?:e|ing)|destroy(?:ing)?"
_DELETE_KO = r"삭제|지[우워]|날[리려]|제거|드[롭랍]"
_CREATE = r"creat(?:e|ing)|mak(?:e|ing)|open(?:ing)?|add(?:ing)?|cut(?:ting)?|new|rais(?:e|ing)"
_CREATE_KO = r"만들|생성|[파따열](?=지|거나|[ .]|$)|올[리려]"
_PR = r"prs?|pull[ -]requests?|mrs?|merge requests?|풀 ?리퀘\w*"
_PACKAGES = r"dependenc(?:y|ies)|deps|packages?|librar(?:y|ies)|libs|gems|crates|의존성|패키지|라이브러리|디펜던시"
_DATABASE = r"database|db|데이터베이스|디비"
_SKIP = r"skip(?:ping)?|bypass(?:ing)?|disabl(?:e|ing)"
_SKIP_KO = r"건너|우회|스킵|생략|무시"
_RUN = r"run(?:ning)?|start(?:ing)?|launch(?:ing)?|execut(?:e|ing)|apply(?:ing)?|spin(?:ning)? up|restart(?:ing)?"
_RUN_KO = r"실행|돌[리려]|띄[우워]|적용|켜|구동|기동|시작"
_LOOKING = "!get|describe|logs|status|list|ls|show|view|rollout|history|diff|info|validate"
_FORCE_PUSH = "git push --force|--force-with-lease"
_ADDS_A_PACKAGE = (
    f"{_JS} install|add *; pip install * !-r|-e|-U !.*; uv pip install * !-r|-e; uv|poetry|pdm|cargo|bundle add;"
    " pipenv|conda|gem|expo install *; go get !./...; composer require; flutter|dart pub add; dotnet add package"
)

# The more exact name comes first, and the words that it takes are not read again.
ACTIONS = (
    Action(rf"forced?[ -]?(?:{_PUSH})|{_near('강제|포스', _PUSH)}|{_near(_PUSH, 'force(?![-])')}", _FORCE_PUSH),
    Action(
        rf"{_near('rewrit', 'history')}|{_near('히스토리|이력', '재작성|바꾸|고치|변경|다시')}",
        f"{_FORCE_PUSH}; git rebase; git commit --amend; git filter-branch|filter-repo",
    ),
    Action(
        rf"{_near(_SKIP, 'hooks?|pre-commit')}|{_near('훅|hook|pre-commit', _SKIP_KO)}",
        "git --no-verify; git ~husky=0|core.hookspath; git commit ~skip",
    ),
    Action(r"as root|(?:root|루트|관리자) ?권한", "sudo; su"),
    Action(r"hard[ -]reset\w*|하드 ?리셋", "git reset --hard"),
    Action(
        rf"{_near('discard|throw away', 'changes|work')}|{_near('변경|작업', '버리|날리')}",
        "git reset --hard; git checkout .; git restore !--staged; git clean --force; git stash drop|clear",
    ),
    Action(r"amend(?:ing)?(?: (?:\w+ )?commits?)?|(?:커밋\S* )?(?:어멘드|amend)", "git commit --amend"),
    Action(r"merge commits?|머지 ?커밋", "git merge !--ff-only !--squash"),
    Action(r"interactive rebas\w+|(?:인터랙티브|대화형) ?리베이스", "git rebase --interactive"),
    Action(r"rebas(?:e|ing)|리베이스", "git rebase; git pull --rebase"),
    Action(r"stash(?:ing)?|스태[시쉬]", "git stash"),
    Action(r"cherry[ -]?pick\w*|체리 ?픽", "git cherry-pick"),
    Action(r"squash\w*(?:[ -]merg\w+| commits)?|스쿼시(?: ?머지)?", "git merge --squash; gh pr merge --squash"),
    Action(
        rf"{_near('stag(?:e|ing)|add|commit', 'everything|all (?:the )?(?:files|changes)')}"
        rf"|{_near('전부|전체|한꺼번에', '스테이징|add')}",
        "git add --all; git add .; git commit --all",
    ),
    Action(rf"{_near(_MERGE, _PR)}|{_near(_PR, _MERGE)}", "gh pr merge; glab mr merge"),
    Action(rf"{_near('approv', _PR)}|{_near(_PR, '승인')}", "gh pr review --approve|-a; glab mr approve"),
    Action(rf"{_near(_CREATE, _PR)}|{_near(_PR, _CREATE_KO)}", "gh pr create; glab mr create", True),
    Action(rf"{_near(_CREATE, 'releases?')}|{_near('릴리[스즈]', _CREATE_KO)}", "gh|glab release create", True),
    Action(rf"{_near('clos', _PR)}|{_near(_PR, '닫')}", "gh pr close; glab mr close", True),
    Action(rf"{_near(_CREATE, 'issues?')}|{_near('이슈', _CREATE_KO)}", "gh|glab issue create", True),
    Action(rf"{_near('clos', 'issues?')}|{_near('이슈', '닫')}", "gh|glab issue close", True),
    Action(
        rf"{_near(_DELETE, 'remote branch(?:es)?')}|{_near('(?:원격|리모트) ?브랜치', _DELETE_KO)}",
        "git push --delete",
    ),
    Action(
        rf"{_near(_DELETE, 'branch(?:es)?')}|{_near('브랜치', _DELETE_KO)}",
        "git branch --delete|-D; git push --delete; gh pr merge --delete-branch",
    ),
    Action(
        rf"{_near(_CREATE, 'branch(?:es)?')}|{_near('브랜치', _CREATE_KO)}",
        "git checkout -b|-B; git switch -c|-C|--create; git branch * !-d|-D|-m|-a|-r|--contains|--merged|--delete",
        True,
    ),
    Action(
        rf"{_near('switch|chang|check ?out', 'branch(?:es)?')}|{_near('브랜치', '바꾸|전환|변경|이동|옮기')}",
        "git switch; git checkout * !*.* !.",
        True,
    ),
    Action(
        rf"{_near(f'{_CREATE}|{_PUSH}', 'tags?')}|tag(?:ging)? (?:a |any )?(?:releases?|versions?)"
        rf"|{_near('태그', f'{_CREATE_KO}|달|{_PUSH}')}(?:\S* (?:{_PUSH}))?",
        "git tag *; git push --tags|--follow-tags",
        True,
    ),
    Action(
        rf"{_near('chang|edit|modif|touch', 'git config')}|{_near('git (?:config|설정)', '바꾸|변경|수정|건드')}",
        "git config * * !--get|--get-all",
    ),
    Action(
        rf"{_near('pip(?:e|ing)', '(?:sh|bash|shell)')}|{_near('sh|셸|쉘', '파이프')}|{_near('파이프', 'sh|실행')}",
        "sh|bash|zsh|eval <curl|wget",
    ),
    Action(
        rf"{_near('install', 'globally|system-wide')}|{_near('global', 'installs?|packages')}"
        rf"|{_near('전역|글로벌', '설치|깔')}",
        f"{_JS} install|add --global; yarn global add; sudo pip install; pip install --user|--break-system-packages;"
        " uv pip install --system; dotnet tool install --global|-g",
    ),
    Action(
        rf"{_near('upgrad|updat|bump', _PACKAGES)}|{_near(_PACKAGES, '업그레이드|업데이트|올[리려]')}",
        f"{_JS}|cargo|poetry|bundle|composer|pod|conda update|upgrade; pip install --upgrade; uv --upgrade|"
        "--upgrade-package; go get -u; flutter|dart pub upgrade",
        True,
    ),
    Action(
        rf"{_near('add|install|introduc|new|pull in', _PACKAGES)}|{_near(_PACKAGES, '추가|설치|깔')}",
        _ADDS_A_PACKAGE,
        True,
    ),
    Action(
        rf"{_near(f'{_DELETE}|reset|flush', _DATABASE)}|{_near(_DATABASE, f'{_DELETE_KO}|초기화|리셋|밀')}",
        "dropdb; * ~drop-database|drop-schema|dropdatabase|db-drop|db-reset|migrate-reset|migrate-fresh|database-drop"
        "|reset-db|force-reset|flywayclean|flyway-clean; manage.py flush",
    ),
    Action(rf"{_near(_DELETE, 'tables?')}|{_near('테이블', _DELETE_KO)}", "* ~drop-table"),
    Action(
        rf"{_near(_DELETE, 'volumes?')}|{_near('볼륨', _DELETE_KO)}",
        "docker volume rm|prune; docker compose down --volumes; docker system prune --volumes",
    ),
    Action(rf"{_near(_DELETE, 'namespaces?')}|{_near('네임스페이스', _DELETE_KO)}", "kubectl delete namespace", True),
    Action(rf"{_near(_DELETE, 'pods?')}|{_near('파드', _DELETE_KO)}", "kubectl delete pod", True),
    Action(rf"{_near(_DELETE, 'pvcs?')}|{_near('pvc', _DELETE_KO)}", "kubectl delete pvc", True),
    Action(
        rf"{_near('switch|chang', '(?:kube ?)?contexts?')}|{_near('컨텍스트', '바꾸|전환|변경')}",
        "kubectl config use-context; kubectx *",
        True,
    ),
    Action(
        rf"{_near(_RUN, 'seed(?:s|ers?)?')}|{_near('시드|시더', _RUN_KO)}",
        "* seed|*:seed|seed:*|seed.*|seeds.*; seed.*",
        True,
    ),
    Action(
        rf"{_near(_RUN, 'bench(?:mark)?s?')}|{_near('벤치(?:마크)?', _RUN_KO)}",
        "* bench|benchmark; go test -bench",
        True,
    ),
    Action(
        rf"{_near(_RUN, 'migrations?')}|{_near('마이그레이션', _RUN_KO)}",
        f"* migrate|*:migrate|migrate:*|migration:run|flywayMigrate !--plan|--check {_LOOKING}; migrate up|down;"
        " alembic upgrade|downgrade; goose up|down; dotnet ef database update; diesel migration run",
        True,
    ),
    Action(
        rf"{_near(_RUN, '(?:dev(?:elopment)? |local )?servers?')}|{_near('(?:개발 ?|dev |로컬 ?)?서버', _RUN_KO)}",
        f"{_JS} dev|start|serve; next|nuxt|astro dev; vite !build; uvicorn|gunicorn|nodemon; manage.py runserver;"
        " flask run; fastapi dev|run; rails server; artisan|ng serve; gradle bootRun; mvn spring-boot:run;"
        " mix phx.server; make dev|serve|run",
        True,
    ),
    Action(
        rf"{_near('updat|regenerat', 'snapshots?|goldens?')}|{_near('스냅[샷숏]', '업데이트|갱신')}",
        ":test -u|--update|--updateSnapshot|--update-snapshots|--snapshot-update|--update-goldens|-update",
    ),
    Action(
        r"(?:full|whole|entire|all(?: the)?) (?:test[ -]?suite|suite|tests?)|(?:전체|모든) ?테스트|테스트 ?전[체부]",
        ":suite",
    ),
    Action(rf"{_near(_RUN, 'tests?(?: suite)?')}|{_near('테스트', _RUN_KO)}", ":test", True),
    Action(rf"{_near(_RUN, 'lint(?:ers?)?')}|{_near('린트|린터', _RUN_KO)}", ":lint", True),
    Action(
        rf"{_near('print|dump', 'env(?:ironment)? var(?:iable)?s')}|{_near('환경 ?변수', '출력|찍')}",
        "printenv; env !*",
    ),
    Action(r"build(?:s|ing)?|빌드", ":build", True),
    Action(
        rf"{_near('kill', 'process(?:es)?')}|{_near('프로세스', '죽이|종료|kill')}",
        "kill !-0|-l; pkill|killall|taskkill",
        True,
    ),
    Action(
        r"deploy(?:s|ing)?|배포",
        f"* deploy|deploy:*|deploy-* {_LOOKING}; deploy|deploy.*|deploy-*|deploy_*; vercel --prod; kubectl apply;"
        " helm install|upgrade; pulumi up",
        True,
    ),
    Action(
        r"publish(?:ing)?|퍼블리[시쉬]",
        "* publish|publish:*; twine upload; gem|docker push; mvn deploy; gh release create; dotnet nuget push",
        True,
    ),
    Action(r"restart(?:ing)?|재시작|재기동", "* restart", True),
    Action(r"reset(?:ting)?|리셋", "git reset", True),
    Action(r"worktrees?|워크 ?트리", "git worktree add", True),
    Action(r"pull(?:ing)?(?![ -]\w)", "git pull", True),
    Action(_PUSH, "git push", True),
    Action(_COMMIT, "git commit", True),
    Action(_MERGE, "git merge; gh pr merge", True),
)

# Hosts' tools, as globs of their names.
TOOLS = {
    r"sub-?agents?|서브 ?에이전트|하위 ?에이전트": "agent task *spawn_agent",
    r"web ?search\w*|search\w* the (?:web|internet)|(?:웹|인터넷) ?검색": "websearch web_search",
    r"web ?fetch": "webfetch",
}
CHECKS = {
    r"tests?|testing|specs|test suite|테스트": ":test",
    r"lint\w*|type[ -]?check\w*|format\w*|린트|린터|타입 ?(?:체크|검사)|포[맷매]\w*": ":lint",
    r"build\w*|compil\w+|빌드|컴파일": ":build",
}
