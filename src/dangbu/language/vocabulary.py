"""The words of software work in English and Korean, so that a habit is found from another wording or language.

Under each topic, commas separate things and spaces the words for one thing. Its first word names it.
"""

from __future__ import annotations

from functools import cache

from dangbu.language.tokens import keywords, pairs

TOPICS = {
    "commits": """
        commit 커밋, amend 어멘드, unstaged 스테이지, git 깃, stash 스태시, gitignore, husky precommit, signoff,
        trailer, coauthor""",
    "branches": """
        push 푸시 푸쉬, pull 풀받, branch 브랜치 브렌치, merge 머지 병합, rebase 리베이스, conflict 충돌 컨플릭트,
        pr mr 풀리퀘 피알, remote origin upstream 원격 리모트, revert rollback undo 되돌 롤백 원복, git 깃,
        main master 메인 마스터, squash 스쿼시, cherry 체리픽, worktree 워크트리, github gh 깃허브 깃헙, gitlab""",
    "testing": """
        test spec unittest 테스트 테케, mock stub fake monkeypatch 모킹 목킹 스텁, coverage cover 커버리지,
        flaky 플레이키 간헐, assert assertion expect 단언, fixture 픽스처, snapshot 스냅샷, regression 회귀, pass 통과,
        pytest, jest, vitest, mocha, junit, rspec, phpunit, xunit, nunit, kotest, testify, gtest, xctest, playwright,
        cypress, selenium, tdd, xfail, suite, ci""",
    "checks": """
        lint linter 린트 린터, formatter reformat 포매터 포맷터 포매팅 포맷팅, warning 경고 워닝, suppress noqa nolint,
        eslint, ruff, prettier, biome, clippy, rustfmt, gofmt, golangci, rubocop, ktlint, detekt, checkstyle, spotless,
        flake8, pylint, swiftlint, ci""",
    "types": """
        type typing typecheck 타입, cast 캐스팅 형변환, null nil undefined nullable optional 옵셔널, generic 제네릭,
        typescript tsc 타입스크립트, compiler 컴파일, annotation 어노테이션, enum 열거형, mypy, pyright""",
    "dependencies": """
        install 설치 깔아 깔고 깔지 깔자, dependency dep package library lib crate gem sdk 의존성 디펜던시 패키지
        라이브러리, upgrade bump outdated 업그레이드 버전업, version 버전, lockfile lock 락파일, venv 가상환경,
        plugin 플러그인, gradle gradlew, maven mvn, pod cocoapods, npm, pnpm, yarn, bun, npx, pip, uv, poetry, conda,
        cargo, composer, bundler, nuget, brew, apt, pub, requirements, vendor""",
    "database": """
        database db 디비 데이터베이스, migration migrate 마이그레이션 마이그, schema 스키마, table 테이블,
        column 컬럼 칼럼, query sql 쿼리, transaction 트랜잭션, entity 엔티티, index 인덱스, join 조인, seed 시드,
        field 필드, row 레코드, postgres postgresql psql, mongo mongodb, redis 레디스, orm, mysql, sqlite, alembic,
        prisma, flyway, liquibase, jpa, hibernate, sqlalchemy, activerecord, truncate""",
    "data": """
        dataset 데이터셋, dataframe df 데이터프레임, aggregate aggregation 집계, preprocess 전처리, backfill 백필,
        partition 파티션, notebook jupyter ipynb 노트북 주피터, chart plot graph visualize 차트 그래프 시각화,
        spreadsheet excel xlsx 엑셀, warehouse 웨어하우스, pandas 판다스, spark 스파크, kafka 카프카, csv, parquet,
        numpy, etl""",
    "training": """
        train finetune 학습 훈련 파인튜닝, inference predict prediction 추론 예측, experiment 실험,
        checkpoint 체크포인트, gpu cuda, torch pytorch 토치, accuracy 정확도, evaluation eval 평가, embedding 임베딩,
        epoch 에폭, llm""",
    "devices": """
        android 안드로이드, ios iphone 아이폰, emulator simulator 에뮬레이터 시뮬레이터, device 기기 디바이스 단말,
        firmware 펌웨어, sensor 센서, flutter 플러터, xcode, adb, apk, plist, manifest 매니페스트""",
    "shipping": """
        deploy deployment ship rollout 배포 디플로이, release publish 릴리스 릴리즈 출시, staging 스테이징,
        production prod 운영 프로덕션 실서버 상용 라이브, changelog 체인지로그, hotfix 핫픽스, pipeline 파이프라인,
        workflow 워크플로, upload 업로드, tag, vercel, heroku, netlify, fastlane, ci""",
    "infrastructure": """
        infra infrastructure 인프라, docker dockerfile container compose 도커 컨테이너,
        kubernetes k8s kubectl helm cluster 쿠버네티스 쿠버 클러스터, terraform tf tfvars 테라폼, bucket s3 버킷,
        lambda 람다, instance 인스턴스, cloud 클라우드, replica 레플리카, firewall 방화벽, aws, gcp, azure, iam,
        ansible, nginx, dns, ssh""",
    "running": """
        server 서버, port 포트, restart reboot 재시작 재기동 재부팅, kill pkill killall 죽여 죽이 죽였,
        background nohup daemon 백그라운드, local localhost locally 로컬, launch serve 띄워 띄우 띄울""",
    "building": """
        build rebuild 빌드, bundle 번들, generated generator codegen regenerate 자동생성 재생성 코드젠,
        compile 컴파일, proto protoc protobuf, webpack, vite, makefile, cmake, bazel, gradle, xcodebuild, dist""",
    "interface": """
        component widget 컴포넌트 위젯, button 버튼, page screen 페이지 화면, modal dialog popup 모달 팝업 다이얼로그,
        image img photo picture thumbnail avatar 이미지 사진 썸네일, icon 아이콘, form 입력폼 입력창 입력란,
        frontend 프론트, react 리액트, banner 배너, badge 배지 뱃지, header 헤더, footer 푸터, menu 메뉴, card 카드,
        dropdown 드롭다운, toast 토스트, tooltip 툴팁, sidebar 사이드바, render 렌더, scroll 스크롤, click tap 클릭,
        display 표시, template 템플릿, accessibility a11y aria 접근성, ui, ux, tsx, jsx, vue, svelte, html, swiftui""",
    "styling": """
        css scss stylesheet tailwind styled 스타일, color colour hex palette 색상 색깔 컬러 배경색 글자색,
        margin padding spacing gap 여백 간격 마진 패딩, font 폰트 글꼴 글씨, layout 레이아웃, theme 테마, dark 다크,
        responsive 반응형, animation 애니메이션, design 디자인, align 정렬, px rem, red 빨간 빨강, blue 파란 파랑,
        green 초록, gray grey 회색""",
    "wording": """
        translation translate i18n locale localize localization 번역 다국어, label caption wording 문구 라벨 레이블
        안내문, hardcode hardcoded 하드코딩, text 텍스트, string 문자열, typo 오타""",
    "services": """
        endpoint route router controller handler 엔드포인트 라우트 라우터 컨트롤러 핸들러, api rest graphql grpc,
        http fetch axios curl, timeout 타임아웃, retry 재시도, backend 백엔드, webhook 웹훅, middleware 미들웨어,
        openapi swagger 스웨거, response 응답, client 클라이언트, integration 연동, dto, payload""",
    "messages": """
        notification notify alert 알림, email mail 메일 이메일, slack 슬랙, send 발송 전송, sms""",
    "failures": """
        exception except catch rescue throw raise panic unwrap 예외, error err 에러 오류, crash 크래시 터져 터짐 터지,
        swallow 삼키, fallback 폴백, traceback stacktrace, validate validation 검증 유효성""",
    "logging": """
        log logger logging slog 로깅 로거 로그, print println printf console 프린트 콘솔 찍어 찍지 찍을 찍히,
        debug debugger breakpoint 디버그 디버깅, trace tracing, metric 메트릭 지표, monitoring 모니터링, sentry""",
    "secrets": """
        secret credential password apikey 시크릿 비밀번호 비번 패스워드 자격증명, env dotenv environment 환경변수,
        token 토큰, key 키값, certificate 인증서, pii 개인정보, mask 마스킹, vault, keystore, pem""",
    "accounts": """
        login signin logout 로그인 로그아웃, auth authentication oauth sso jwt 인증,
        permission authorization 권한 인가, signup 회원가입 가입, admin 관리자 어드민""",
    "settings": """
        config configuration setting 설정 컨피그, option 옵션, flag 플래그, constant 상수, yaml yml, toml""",
    "documents": """
        documentation doc document 문서, readme 리드미, markdown md 마크다운, wiki 위키, guide 가이드, adr,
        comment docstring jsdoc javadoc 주석 독스트링""",
    "structure": """
        refactor restructure 리팩터 리팩토 리펙토, rename naming 네이밍 변수명 함수명 파일명, import 임포트,
        abstraction abstract 추상화, duplicate duplication dedupe 중복, helper util 헬퍼 유틸, module 모듈,
        extract split 분리 쪼개, simplify 단순화, singleton 싱글톤, inherit inheritance 상속""",
    "removing": """
        delete remove rm wipe purge 삭제 제거 지워 지우 지울 날려 날리, cleanup clean tidy unused 청소 안쓰는,
        backup 백업, reset 초기화 리셋, disk 디스크 용량""",
    "files": """
        save persist 저장, download 다운로드, directory 디렉터리 디렉토리, path 경로, encoding 인코딩, parse 파싱""",
    "time": """
        timezone utc kst tz 타임존 시간대, date datetime timestamp 날짜 일시 시각 타임스탬프, schedule cron 스케줄 크론,
        batch 배치, expire expiry 만료, midnight 자정, sleep delay 딜레이 대기, timer 타이머""",
    "money": """
        money amount price currency 금액 가격 통화, payment pay 결제, checkout 체크아웃, refund 환불, discount 할인,
        decimal float rounding 소수점 반올림, tax 세금, fee 수수료, invoice billing 청구""",
    "speed": """
        performance perf slow latency optimize optimise faster 성능 느려 느리 느림 최적화 속도, cache 캐시 캐싱,
        benchmark bench profiling 벤치마크 프로파일링, memory oom leak 메모리, allocate allocation malloc 할당""",
    "concurrency": """
        async await coroutine goroutine 비동기 코루틴 고루틴, parallel concurrent concurrency 병렬 동시성,
        thread 스레드 쓰레드, mutex 뮤텍스, deadlock 데드락, worker 워커, queue""",
    "scripts": """
        script 스크립트, temporary temp tmp scratch throwaway 임시, shell bash zsh powershell 파워셸 터미널 terminal""",
    "talk": """
        summary summarize summarise recap 요약, plan proposal 계획 플랜 설계, review 리뷰 검토, compare 비교,
        ticket issue jira 티켓 이슈 지라, subagent agent delegate 에이전트 위임, korean 한국어 한글, english 영어 영문,
        emoji 이모지 이모티콘""",
    "style": """
        indent indentation 들여쓰기, tab, space 스페이스, semicolon 세미콜론, quote 따옴표, camelcase, snake""",
}

# So common in requests and rules that sharing one is nearly no evidence. Korean ones are a word's first two syllables.
COMMON = """
    actual add ago ahead already another answer anything anywhere app around ask away back bad because better big
    bit both break bring broken bug call came case change check class code come continue correct create current data
    day default difference different doing done down each else enough even ever every everything exactly example
    explain fail far feature few file find fine first fix folder full function give go going good got great guess
    happen hello help here hey hi hour idea implement instead keep kind know last later leave less like line list
    little long look lot make many maybe mean method might minute more morning most move much must name new next
    nice nothing number off often ok okay old once one open other over own part people place please point problem
    project put question quick quite rather read ready real really reason repo result right rule run same say second
    see seem set show side simple since small something somewhere sound src start still stop stuff sure take talk
    tell than thank thanks thing think though through time today told too touch try turn two under unless until
    update use used user value very wait way week well whatever whether while whole without won work write wrong
    yeah year yes yet
    가끔 가능 가지 감사 갑자 같아 같은 같이 개발 거기 거야 것도 결과 경우 계속 고마 고쳐 고치 관련 괜찮 구현 그거 그건
    그게 그대 그래 그러 그런 그렇 금지 기능 기존 나오 나와 나왔 나중 내가 내용 너무 넣고 넣어 넣지 네가 누가 니가 다른
    다음 대로 대신 데이 돌려 돌리 돌린 됐어 되게 되는 되면 되어 들어 따로 마세 만들 많이 말고 말아 말해 맞아 매번 먼저
    모두 모든 무슨 문제 물어 뭐가 뭐야 뭐예 뭔가 바꾸 바꿔 바로 반영 방금 방법 방식 버그 변경 보고 보내 보여 보이 봐줘
    부분 부탁 빼고 빼줘 사람 사용 상태 새로 생각 생성 설명 수고 수정 순서 시간 시작 실행 싶다 싶어 써야 써줘 쓰고 쓰는
    쓰지 아까 아니 아직 안녕 안돼 안되 안함 알겠 알려 알아 어디 어때 어떤 어제 언제 얼마 없는 없어 없음 없이 여기 오늘
    오케 완료 요즘 우리 위해 이건 이게 이런 이렇 이름 이번 이상 이유 이제 일단 있나 있는 있어 있으 있음 자꾸 작성 작업
    잠깐 적어 적용 전부 전에 전체 정도 정리 정말 정확 제대 제발 조금 좋겠 좋아 좋은 주세 지금 직접 진짜 진행 짜줘 차이
    찾아 처리 추가 코드 파일 폴더 프로 필요 하나 하는 하면 하지 한번 함수 항상 해결 해도 해봐 해서 해야 해주 했는 했어
    했음 했잖 혹시 확인
"""


_OWN = 1.0  # A word outside the vocabulary is likely the project's own, and says most.
_THING = 0.8
_TOPIC = 0.6  # For each word of a topic, up to 1.
_COMMON = 0.25
# Korean puts the stem first, so a word's later pairs of syllables are more often its endings.
_FIRST_PAIR, _LATER_PAIR = 0.95, 0.4
_DROPPED_ENDINGS = ("", "e", "y", "s", "ed", "ing", "es")  # What the tokenizer may have taken off an English word.
_KOREAN_ENDINGS = "가게겠고까나네는니다데도돼되됐된들라려마만며면봐서세았야어었에요으은을이잖줘줄지하한할해했"
_LONGEST_KOREAN_WORD = 6
_KNOWN_WORDS = frozenset(" ".join(TOPICS.values()).replace(",", "").split())
_COMMON_WORDS = frozenset(COMMON.split())


def terms_of(text: str) -> dict[str, float]:
    """Each with its weight. `#name` is a topic, `=word` a thing in either language, and any other a keyword."""
    terms: dict[str, float] = {}
    for word in dict.fromkeys(keywords(text)):
        for term, weight in _korean_terms(word) if "가" <= word[0] <= "힣" else _latin_terms(word):
            known = terms.get(term, 0)
            terms[term] = min(1, known + weight) if term[0] == "#" else max(weight, known)
    return terms


def translations(stem: str) -> list[str]:
    """The other language's words for the thing that a keyword names."""
    forms = {stem + ending for ending in ("", *(_DROPPED_ENDINGS if len(stem) > 2 else ()), *"이도로")} & _KNOWN_WORDS
    things = (thing.split() for things in TOPICS.values() if forms for thing in things.split(","))
    others = (word for words in things if not forms.isdisjoint(words) for word in words)
    return list(dict.fromkeys(word for word in others if word.isascii() != stem.isascii()))


def is_known(stem: str) -> bool:
    return stem in _KNOWN_WORDS


def is_common(stem: str) -> bool:
    forms = [stem + ending for ending in _DROPPED_ENDINGS] if stem.isascii() else [stem]
    return not _COMMON_WORDS.isdisjoint(forms)


def stems_in(word: str) -> list[str]:
    """A Korean keyword without its endings, and split after a known word: 컴파일에러가 is 컴파일 and 에러."""
    known = _known_at(word, 0)
    rest = word[len(known) :]
    if known and not rest.strip(_KOREAN_ENDINGS):
        return [known]
    return [known, *stems_in(rest)] if known and len(rest) > 1 else [word[:2] + word[2:].rstrip(_KOREAN_ENDINGS)]


def _known_at(word: str, position: int) -> str:
    """The longest Korean word of the vocabulary that starts there."""
    pieces = (word[position : position + size] for size in range(_LONGEST_KOREAN_WORD, 1, -1))
    return next((piece for piece in pieces if piece in _KNOWN_WORDS), "")


def _latin_terms(stem: str) -> list[tuple[str, float]]:
    if len(stem) < 2 or stem.isdigit():
        return []
    forms = [stem + ending for ending in _DROPPED_ENDINGS] if len(stem) > 2 else [stem]
    known = next((form for form in forms if form in _KNOWN_WORDS or form in _COMMON_WORDS), None)
    return list(_meanings(known)) if known in _KNOWN_WORDS else [(stem, _COMMON if known else _OWN)]


def _korean_terms(word: str) -> list[tuple[str, float]]:
    """Spaces are often left out, so known words are looked for all along it."""
    terms: list[tuple[str, float]] = []
    unknown, position = "", 0
    while position < len(word):
        if known := _known_at(word, position):
            terms += _meanings(known)
        unknown += " " if known else word[position]
        position += len(known or " ")
    for index, piece in enumerate(unknown.split(" ")):
        if len(piece) > 1:
            first = _LATER_PAIR if index else 1 if len(piece) == 2 else _FIRST_PAIR
            scale = _COMMON if piece[:2] in _COMMON_WORDS else _OWN
            head, *rest = pairs(piece)
            terms += [(head, first * scale)]
            terms += [
                (pair, _LATER_PAIR * (_COMMON if pair in _COMMON_WORDS else scale))
                for pair in rest
                if pair[1] not in _KOREAN_ENDINGS
            ]
    return terms


@cache
def _meanings(word: str) -> tuple[tuple[str, float], ...]:
    """Looked up on demand: a hook needs a handful, and has no time to index them all."""
    return tuple(
        term
        for topic, things in TOPICS.items()
        if word in things
        for words in map(str.split, things.split(","))
        if word in words
        for term in ((f"#{topic}", _TOPIC), (f"={words[0]}", _THING))
    )
