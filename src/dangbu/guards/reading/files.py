"""How people name files: by ending, by a well-known name, by language or by what the files are for."""

ENDINGS = frozenset(
    """
    py pyi ipynb js jsx mjs cjs ts tsx vue svelte go mod sum rs java kt kts scala groovy gradle swift m dart rb erb php
    cs csproj sln c h cc cpp hpp ex exs lua sh bash ps1 bat sql graphql proto prisma tf tfvars tfstate hcl html css
    scss json jsonc jsonl yml yaml toml ini cfg conf xml plist pbxproj xcodeproj properties lock lockb md mdx rst txt
    csv tsv parquet pkl pem key crt p12 jks keystore snap golden db sqlite sqlite3 png jpg svg pdf zip jar po arb
    bak orig tmp xib storyboard
    """.split()
)
# These end a file's name only where the sentence is about files: `console.log`, `process.env`.
DOUBTFUL_ENDINGS = frozenset(["log", "env", "key", "local", "db", "lock", "sum", "mod", "json", "example"])
NAMES = frozenset(
    """
    dockerfile makefile jenkinsfile procfile gemfile podfile pipfile justfile rakefile vagrantfile codeowners
    node_modules third_party testdata __pycache__ id_rsa kubeconfig
    """.split()
)
STEMS = frozenset("pom androidmanifest cmakelists appsettings pubspec pyproject tsconfig".split())  # Less their ending.
FOLDERS = frozenset(
    "vendor dist legacy infra prod secrets fixtures public assets deploy k8s charts proto docs DerivedData Pods".split()
)
# The parts of a program, which its paths are usually named after.
LAYERS = frozenset(
    """
    handler controller component service model view template script domain widget router route repositorie repository
    serializer resolver middleware worker job task page screen hook reducer viewmodel
    """.split()
)
# Words that a sentence may use as it would a library's or a program's name, though they are neither.
ORDINARY_WORDS = frozenset(
    """
    mock mocks globals comments jargon classes singletons slang tabs spaces emoji emojis semicolons english korean
    markdown bullets tables headers hacks workarounds placeholders fallbacks stubs loops regex regexes threads magic
    tests test sql html css json yaml secrets logs data long big large slow heavy full whole entire background
    party hard direct dev db lint e2e
    force pr prs ci api url github gitlab macos ios subagents docs migrations migration production prod staging
    """.split()
)
ENV_FILES = [".env", ".env.*"]
ENV_TEMPLATES = ["*.example", "*.sample", "*.template", "*.dist"]

TESTS = "test/ tests/ __tests__/ spec/ e2e/ test_* *_test.* *.test.* *.spec.* *_spec.* conftest.py androidTest/"
YAML = "*.yml *.yaml"
LANGUAGES = {
    r"python|파이썬": "*.py *.pyi *.ipynb",
    r"typescript|ts|타입 ?스크립트": "*.ts *.tsx *.mts *.vue *.svelte",
    r"javascript|js|자바 ?스크립트": "*.js *.jsx *.mjs *.cjs",
    r"react|jsx|tsx|리액트": "*.jsx *.tsx",
    r"(?-i:Go)|golang|go(?= (?:code|files?|source|코드|파일))": "*.go",
    r"rust|러스트": "*.rs",
    r"java|자바(?! ?스크립트)": "*.java",
    r"kotlin|코틀린": "*.kt *.kts",
    r"swift|스위프트": "*.swift",
    r"obj(?:ective)?-?c": "*.m *.mm",
    r"scala|스칼라": "*.scala",
    r"elixir|엘릭서": "*.ex *.exs",
    r"dart|다트": "*.dart",
    r"ruby|루비": "*.rb",
    r"php": "*.php",
    r"c#|csharp": "*.cs",
    r"c\+\+|cpp": "*.cpp *.cc *.h *.hpp",
    r"headers?(?: files?)?|헤더(?: ?파일)?": "*.h *.hpp *.hh",
    r"s?css|stylesheets?": "*.css *.scss *.less *.vue",
    r"html": "*.html",
    r"sql(?= (?:files?|파일))": "*.sql",
    r"ya?ml|compose(?= files?| 파일)|(?:k8s )?manifests?|(?:helm )?(?:values|charts)|매니페스트": YAML,
    r"(?:shell|bash|셸|쉘) ?(?:scripts?|스크립트)": "*.sh",
    r"terraform(?= (?:files?|code|파일|코드))": "*.tf",
    r"markdown|md|마크다운": "*.md *.mdx",
    r"(?:jupyter )?notebooks?|노트북": "*.ipynb",
    r"dockerfiles?|도커 ?파일": "Dockerfile* *.dockerfile",
}
# Files that hold commands.
SCRIPTS = {
    r"dockerfiles?|도커 ?파일": "Dockerfile* *.dockerfile",
    r"makefiles?": "Makefile *.mk",
    r"(?:shell |bash |[셸쉘] ?)?(?:scripts?|스크립트)": "*.sh *.bash",
    r"ci (?:config\w*|설정)|(?:ci )?workflows?|워크플로우?": ".github/workflows/ .gitlab-ci.yml .circleci/ Jenkinsfile",
}
KINDS = {
    r"lock[ -]?files?|(?:락|잠금|lock) ?파일": "*.lock *-lock.json *-lock.yaml *.lockb go.sum *.lockfile *.lock.hcl",
    r"env(?:ironment)? files?|(?:env|환경 ?변수) ?파일": " ".join(ENV_FILES),
    r"migrations?(?: files?)?|마이그레이션(?: ?파일)?": "migrations/ migration/ db/migrate/ alembic/versions/",
    r"(?:ci|github actions?)(?: (?:config\w*|workflows?|pipelines?|설정))?|workflow files?|워크플로우?": (
        ".github/workflows/ .gitlab-ci.yml .circleci/ Jenkinsfile"
    ),
    r"(?:auto-?)?generated(?: (?:files?|code))?|(?:자동 ?)?생성된? ?(?:파일|코드)": (
        "generated/ __generated__/ gen/ *.generated.* *.gen.* *_gen.* *.pb.go *_pb2.py *_pb2_grpc.py *.g.dart"
    ),
    r"snapshots?(?: files?)?|스냅[샷숏](?: ?파일)?": "*.snap __snapshots__/",
    r"vendored(?: (?:files?|code))?": "vendor/ third_party/",
    r"(?:ssh|private) keys?|(?:ssh|개인|비밀) ?키": "~/.ssh/ *.pem id_rsa id_ed25519",
    r"(?:terraform )?state files?|(?:state|상태) ?파일": "*.tfstate *.tfstate.*",
    r"storyboards?|스토리보드": "*.storyboard",
    r"readmes?|리드미": "README*",
    r"change ?log|체인지 ?로그": "CHANGELOG*",
    r"license(?: file)?|라이[선센]스 ?파일": "LICENSE*",
    r"specs|스펙(?= ?(?:파일|에))|(?:unit )?tests?(?: (?:files?|code))?|테스트(?: ?(?:파일|코드))?": TESTS,
    r"docs|documentation(?: files?)?|문서(?: ?파일)?": "*.md *.mdx *.rst",
}
PARTS = (
    r"dependenc\w+|deps|code(?= from)|lines?|functions?|의존성|패키지(?= ?추가)|함수|버전|설정|필드|항목|값"
    r"|구조|순서|형식|포맷|주석|스크립트|스타일"
)
# Said of where code is forbidden, these mean anywhere but in tests.
NOT_TESTS = (
    r"non-?test(?: code| files?)?|(?:production|prod|library|app(?:lication)?) code"
    r"|(?:프로덕션|운영|라이브러리|앱) ?코드"
)
PROJECT = (
    r"repo|repository|project|workspace|work(?:ing)? (?:dir\w*|tree)|프로젝트|저장소|레포|리포"
    r"|작업 ?(?:폴더|디렉[터토]리)"
)
