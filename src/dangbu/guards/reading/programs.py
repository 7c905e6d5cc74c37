"""Programs and what they do, as people name them: "kubectl", "force push", "배포".

A program that is not listed is known by its place in the sentence. Commands are patterns: see `guards.patterns`.
"""

from typing import NamedTuple


class Action(NamedTuple):
    names: str  # A regular expression.
    commands: str  # Separated by semicolons.


def _near(first: str, second: str) -> str:
    """Two words with at most three between them, which a group captures."""
    between = r"(?: (?!(?:in|on|of|from|without|or|and) )[^\s,]+){0,3}?"
    return rf"(?:{first})(?:e?[sd]|e|ing)?(?![a-z])[^\s,]*({between}) ?(?:{second})"


def _doing(verbs: tuple[str, str], english: str, korean: str = "") -> str:
    """A verb and its object, in each language's order."""
    return f"{_near(verbs[0], english)}|{_near(korean or english, verbs[1])}"


PROGRAMS = frozenset(
    """
    git gh glab svn hg jj npm npx pnpm pnpx yarn bun bunx deno corepack nvm tsc ts-node tsx vite webpack turbo nx lerna
    eslint prettier biome jest vitest mocha playwright cypress prisma drizzle-kit knex typeorm sequelize nodemon pm2
    python pip pipx pipenv poetry uv uvx conda mamba pdm hatch twine virtualenv pytest tox nox ruff flake8 pylint mypy
    pyright isort alembic django-admin uvicorn gunicorn celery jupyter dbt airflow dvc mlflow wandb spark-submit
    cargo rustc rustup rustfmt gofmt goimports golangci-lint goreleaser protoc buf sqlc sqlx goose diesel
    gradle mvn sbt java javac kotlinc flyway liquibase ktlint dotnet nuget msbuild
    ruby gem rails rake rspec rubocop php composer artisan phpunit wp iex
    flutter dart fvm xcodebuild xcrun carthage fastlane adb expo eas swiftlint
    cmake bazel ninja meson gcc clang conan vcpkg
    docker docker-compose podman kubectl oc helm kustomize minikube k9s skaffold argocd istioctl eksctl
    terraform tofu terragrunt pulumi ansible ansible-playbook vagrant packer cdk sam serverless sls
    aws gcloud gsutil bq az heroku vercel netlify flyctl wrangler firebase supabase doctl sops ngrok
    psql pg_dump pg_restore dropdb createdb mysql mysqldump sqlite3 mongosh mongo redis-cli duckdb snowsql
    sudo su rm rmdir mv cp ln dd chmod chown shred mkfs ls cd grep egrep rg fd sed awk perl xargs tee jq yq tar unzip
    curl wget ssh scp rsync nc pkill killall taskkill systemctl launchctl crontab nohup tmux vim vi nano emacs
    apt apt-get yum dnf pacman apk brew choco winget scoop bash zsh sh powershell pwsh printenv pre-commit
    iptables ufw certbot journalctl sbatch srun scancel qsub qdel nvidia-smi torchrun clang-format clang-tidy ctest
    telnet sftp ftp mkdir mktemp chgrp chattr umount fdisk gzip gunzip lsof netstat nmap tcpdump ssh-keygen useradd
    """.split()
)
# Also ordinary words: each is a program only where the sentence treats it as one.
ALSO_WORDS = frozenset(
    """
    go make node find cat head tail less kill sleep touch echo black mix bundle pod swift vault fly stripe just env
    watch open export source reboot shutdown mount next flask service
    """.split()
)
IN_HANGUL = {"깃": "git", "도커": "docker", "테라폼": "terraform", "헬름": "helm", "그래들": "gradle", "메이븐": "mvn"}
OTHER_NAMES = {"maven": "mvn", "homebrew": "brew", "cocoapods": "pod", "ripgrep": "rg", "opentofu": "tofu"}

# Programs that do one job, so that to choose one is to rule out the others.
PACKAGE_MANAGERS = ("npm pnpm yarn bun", "pip uv poetry pipenv conda pdm")
RIVALS = (*PACKAGE_MANAGERS, "npx pnpx bunx", "mvn gradle", "docker podman", "jest vitest mocha", "black ruff")
# What these are for anyway, so that to name it as a purpose narrows nothing.
MANAGING = (
    r"(?:for |as )?(?:all |the |our )?(?:\w+ )?(?:package|dependency) manage\w+|패키지 ?(?:매니저|관리자?|설치(?=는))"
    r"|(?:^|for |to manage )(?:all )?(?:dep(?:s|endencies)|everything|(?:\w+ )?(?:operations|commands))|의존성 ?관리"
)
JOBS = {
    "|".join(PACKAGE_MANAGERS).replace(" ", "|"): MANAGING,
    r"\w*print(?:ln)?|console\.log": r"for (?:\w+ )?(?:logging|debugging)|^로[깅그][은는]|(?<=디버깅) 목적(?:의|으로)",
    "grep|find": r"for search(?:ing|es)|^검색은",
    "black|isort|flake8|pylint|prettier|eslint": r"for (?:formatting|linting)|^(?:포[맷매]팅|린트)[은는]",
    r"os\.path": r"for (?:all )?(?:file ?)?(?:paths|(?:system |path )?(?:operations|handling))|^경로는",
    "Autowired": r"(?:for )?field injection|필드 ?주입",
    "Data|Setter|Builder|AllArgsConstructor": r"lombok(?:'s)?(?! ?,| or | and )",
    "Optional|Union|List|Dict": r"for (?:\w+ )?(?:types|type hints|annotations)",
}
# Words that mark what stands before them as a program.
SUBCOMMANDS = frozenset(
    """
    install uninstall add remove rm rmi delete destroy drop purge prune apply deploy publish push pull reset migrate
    upgrade downgrade update rollback up down run exec edit patch scale drain cordon restart stop sync init clean
    build get mod mv generate import flush flushall flushdb login seed taint release test fmt vet tidy
    create encrypt decrypt start reload upload revert restore gc wipe switch send
    enable disable put renew erase nuke terminate kill cancel submit revoke rotate unlock load clear fresh refresh
    undo
    """.split()
)
# Subcommands that only look.
LOOKING = frozenset("get describe logs log status diff show list ls ps plan preview validate template synth".split())
# Subcommands that people name without their program, as in "no reset --hard".
GIT_SUBCOMMANDS = frozenset("push commit reset rebase stash checkout clean merge cherry-pick pull add branch".split())

_SYSTEM = r"(?: ?(?:environment|context|cluster|server|database|db|환경|클러스터|서버))?"
# What each looks like in a command line.
ENVIRONMENTS = {
    rf"(?:prod|production|운영|프로덕션){_SYSTEM}|실서버": "prod|production|prd",
    rf"(?:staging|스테이징){_SYSTEM}": "staging|stage|stg",
}

_JS = "npm|pnpm|yarn|bun"
_PUSH = r"push(?:e[sd]|ing)?|푸[시쉬]"
_MERGE = r"merg(?:es?|ing)|(?<!나)머지|병합"
_DELETE = "delet|remov|drop(?:ping)?|wip|prun|destroy", "drop|삭제|지[우워]|날[리려]|제거|드[롭랍]"
_CREATE = "creat|mak|open|add|cut(?:ting)?|new|rais|submit(?:ting)?", "만들|생성|[파따열](?=지|거나|어|[ .]|$)|올[리려]"
_PR = r"prs?|pull[ -]requests?|mrs?|merge requests?|풀 ?리퀘\w*"
_PACKAGES = (
    r"(?:third.party |external |외부 ?)?(?:dependenc(?:y|ies)|deps|packages?|librar(?:y|ies)|의존성|패키지|라이브러리)"
)
_DATABASE = r"database|db|데이터베이스|디비"
_SKIP = "skip(?:ping)?|bypass|disabl", "건너|우회|스킵|생략|무시"
_RUN = "run(?:ning)?|(?:re)?start|launch|execut|apply|spin(?:ning)? up", "실행|돌[리려]|띄[우워]|적용|켜|구동|기동|시작"
_LOOKING = "!get|describe|logs|status|list|ls|show|view|rollout|history|diff|info|validate"
_FORCE_PUSH = "git push --force|--force-with-lease"
_ADDS_A_PACKAGE = (
    f"{_JS} install|add *; pip install * !-r|-e|-U !.*; uv pip install * !-r|-e; uv|poetry|pdm|cargo|bundle add;"
    " pipenv|conda|gem|expo install *; go get !./...; composer require; flutter|dart pub add; dotnet add package"
)

# The more exact name comes first.
ACTIONS = (
    Action(rf"forced?[ -]?(?:{_PUSH})|{_near('강제|포스', _PUSH)}|{_near(_PUSH, 'force(?![-])')}", _FORCE_PUSH),
    Action(
        rf"{_near('rewrit', 'history')}|history rewrit\w+|{_near('히스토리|이력', '재작성|바꾸|고치|변경|다시')}",
        f"{_FORCE_PUSH}; git rebase; git commit --amend; git filter-branch|filter-repo",
    ),
    Action(
        _doing(_SKIP, "(?:pre-commit |commit )?hooks?|pre-commit", "훅|hook|pre-commit"),
        "git --no-verify; HUSKY=0|LEFTHOOK=0|SKIP=* git; git ~core.hookspath",
    ),
    Action(r"as root|(?:root|루트|관리자) ?권한", "sudo; su"),
    Action(r"hard[ -]reset\w*|하드 ?리셋", "git reset --hard"),
    Action(
        rf"{_near('discard|throw away', '(?:uncommitted |local )?(?:changes|work)')}|{_near('변경|작업', '버리|날리')}"
        r"|destructive git (?:commands?|operations?)|파괴적인? ?git ?명령어?",
        "git reset --hard; git checkout .; git checkout --|--force; git restore !--staged; git clean --force",
    ),
    Action(r"amend(?:ing)?(?: (?:\w+ )?commits?)?|(?:커밋\S* )?(?:어멘드|amend)", "git commit --amend"),
    Action(r"merge commits?|머지 ?커밋", "git merge !--ff-only !--squash"),
    Action(r"rebas(?:e|ing)|리베이스", "git rebase; git pull --rebase"),
    Action(r"stash(?:ing)?|스태[시쉬]", "git stash"),
    Action(r"cherry[ -]?pick\w*|체리 ?픽", "git cherry-pick"),
    Action(r"squash\w*(?:[ -]merg\w+| commits)?|스쿼시(?: ?머지)?", "git merge --squash; gh pr merge --squash"),
    Action(
        rf"{_near('stag(?:e|ing)|add|commit', 'everything|all (?:the )?(?:files|changes)')}"
        rf"|{_near('전부|전체|한꺼번에', '스테이징|add')}",
        "git add --all; git add .; git commit --all",
    ),
    Action(_doing((_MERGE, _MERGE), _PR), "gh pr merge; glab mr merge"),
    Action(_doing(("approv", "승인"), _PR), "gh pr review --approve|-a; glab mr approve"),
    Action(_doing(_CREATE, _PR), "gh pr create; glab mr create"),
    Action(_doing(_CREATE, "releases?", "릴리[스즈]"), "gh|glab release create"),
    Action(_doing(_DELETE, "tags?", "태그"), "git tag --delete"),
    Action(_doing(_CREATE, "issues?", "이슈"), "gh|glab issue create"),
    Action(_doing(("clos", "닫"), "issues?", "이슈"), "gh|glab issue close"),
    Action(
        _doing(_DELETE, "branch(?:es)?", "브랜치"),
        "git branch --delete|-D; git push --delete; gh pr merge --delete-branch",
    ),
    Action(
        _doing(_CREATE, "branch(?:es)?", "브랜치"),
        "git checkout -b|-B; git switch -c|-C|--create; git branch * !-d|-D|-m|-a|-r|--contains|--merged|--delete",
    ),
    Action(
        _doing(("switch|chang|check ?out", "바꾸|전환|변경|이동|옮기"), "branch(?:es)?", "브랜치"),
        "git switch; git checkout * !*.* !.",
    ),
    Action(
        rf"{_near(f'{_CREATE[0]}|{_PUSH}', 'tags?')}|tag(?:ging)? (?:a |any )?(?:releases?|versions?)"
        rf"|{_near('태그', f'{_CREATE[1]}|달|{_PUSH}')}(?:\S* (?:{_PUSH}))?",
        "git tag *; git push --tags|--follow-tags",
    ),
    Action(
        _doing(("chang|edit|modify|touch|updat", "바꾸|변경|수정"), "git config", "git (?:config|설정)"),
        "git config * * !--get|--get-all",
    ),
    Action(
        rf"{_near('pip(?:e|ing)', '(?:sh|bash|shell)')}|{_near('sh|셸|쉘', '파이프')}|{_near('파이프', 'sh|실행')}",
        "sh|bash|zsh|eval <curl|wget",
    ),
    Action(
        rf"{_near('install', '(?:packages )?(?:globally|system-wide)')}|{_near('global', 'installs?|packages')}"
        rf"|{_near('(?:패키지 )?(?:전역|글로벌)', '설치|깔')}",
        f"{_JS} install|add --global; yarn global add; sudo pip install; pip install --user|--break-system-packages;"
        " uv pip install --system; dotnet tool install --global|-g",
    ),
    Action(
        _doing(("upgrad|updat|bump", "업그레이드|업데이트|올[리려]"), _PACKAGES),
        f"{_JS}|cargo|poetry|bundle|composer|pod|conda update|upgrade; pip install --upgrade; uv --upgrade|"
        "--upgrade-package; go get -u; flutter|dart pub upgrade",
    ),
    Action(_doing(("add|install|introduc|new|pull in", "추가|설치|깔"), _PACKAGES), _ADDS_A_PACKAGE),
    Action(_doing(("remov|uninstall", "삭제|제거"), _PACKAGES), f"{_JS}|pip|uv|poetry|cargo remove|uninstall"),
    Action(
        _doing((f"{_DELETE[0]}|reset|flush", f"{_DELETE[1]}|초기화|리셋|밀"), _DATABASE),
        "dropdb; * ~drop-database|drop-schema|dropdatabase|db-drop|db-reset|migrate-reset|migrate-fresh|database-drop"
        "|reset-db|force-reset|flywayclean|flyway-clean; manage.py flush",
    ),
    Action(_doing(_DELETE, "tables?", "테이블"), "* ~drop-table"),
    Action(
        _doing(_DELETE, "volumes?", "볼륨"),
        "docker volume rm|prune; docker compose down --volumes; docker system prune --volumes",
    ),
    Action(_doing(_DELETE, "namespaces?", "네임스페이스"), "kubectl delete namespace"),
    Action(_doing(_DELETE, "pods?", "파드"), "kubectl delete pod"),
    Action(
        _doing(_RUN, "migrations?", "마이그레이션"),
        f"* migrate|*:migrate|migrate:*|migration:run|flywayMigrate !--plan|--check {_LOOKING}; migrate up|down;"
        " alembic upgrade|downgrade; goose up|down; dotnet ef database update; diesel migration run",
    ),
    Action(
        _doing(_RUN, "(?:dev(?:elopment)? |local )?servers?", "(?:개발 ?|dev |로컬 ?)?서버"),
        f"{_JS} dev|start|serve; next|nuxt|astro dev; vite !build; uvicorn|gunicorn|nodemon; manage.py runserver;"
        " flask run; fastapi dev|run; rails server; artisan|ng serve; gradle bootRun; mvn spring-boot:run;"
        " mix phx.server; make dev|serve|run",
    ),
    Action(
        _doing(("updat|regenerat", "업데이트|갱신"), "snapshots?|goldens?", "스냅[샷숏]"),
        ":test -u|--update|--updateSnapshot|--update-snapshots|--snapshot-update|--update-goldens|-update",
    ),
    Action(
        r"(?:full|whole|entire|all(?: the)?) (?:test[ -]?suite|suite|tests?)|(?:전체|모든) ?테스트|테스트 ?전[체부]",
        ":suite",
    ),
    Action(_doing(_RUN, "tests?(?: suite)?", "테스트"), ":test"),
    Action(_doing(_RUN, "lint(?:ers?)?", "린트|린터"), ":lint"),
    Action(r"(?:build(?:s|ing)?|빌드)(?! (?:artifact|output|산출물|결과물))", ":build"),
    Action(_doing(("kill", "죽이|종료|kill"), "process(?:es)?", "프로세스"), "kill !-0|-l; pkill|killall|taskkill"),
    Action(
        r"deploy(?:s|ing)?|배포",
        f"* deploy|deploy:*|deploy-* {_LOOKING}; deploy|deploy.*|deploy-*|deploy_*; vercel --prod; kubectl apply;"
        " helm install|upgrade; pulumi up",
    ),
    Action(
        r"publish(?:ing)?|퍼블리[시쉬]",
        "* publish|publish:*; twine upload; gem|docker push; mvn deploy; gh release create; dotnet nuget push",
    ),
    Action(r"reset(?:ting)?|리셋", "git reset"),
    Action(r"worktrees?|워크 ?트리", "git worktree add"),
    Action(r"pull(?:ing)?(?![ -]\w)", "git pull"),
    Action(_PUSH, "git push"),
    Action(r"(?:(?:create|make) (?:a |any )?(?:git )?|auto-)?commit(?:s|t?ing|ted)?|커밋", "git commit"),
    Action(_MERGE, "git merge; gh pr merge"),
)

# Hosts' tools, as globs of their names.
TOOLS = {
    r"sub-?agents?|서브 ?에이전트|하위 ?에이전트": "agent task *spawn_agent",
    r"web ?search\w*|search\w* the (?:web|internet)|(?:웹|인터넷) ?검색": "websearch web_search",
    r"web ?fetch": "webfetch",
    r"todowrite": "todowrite",
    r"taskcreate": "taskcreate",
}
CHECKS = {
    r"(?:all (?:the )?)?tests?|testing|specs|test suite|(?:모든 )?테스트": ":test",
    r"lint\w*|type[ -]?check\w*|format\w*|린트|린터|타입 ?(?:체크|검사)|포[맷매]\w*": ":lint",
    r"build\w*|compil\w+|빌드|컴파일": ":build",
}
