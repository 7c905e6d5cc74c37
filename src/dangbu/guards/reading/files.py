"""How people name files: by ending, by a well-known name, by language or by what the files are for."""

ENDINGS = frozenset(
    """
    py pyi ipynb js jsx mjs cjs ts tsx vue svelte go mod sum rs java kt kts scala groovy gradle swift m dart rb erb php
    cs csproj sln c h cc cpp hpp ex exs lua sh bash ps1 bat sql graphql proto prisma tf tfvars tfstate hcl html css
    scss json jsonc jsonl yml yaml toml ini cfg conf xml plist pbxproj xcodeproj properties lock lockb md mdx rst txt
    csv tsv parquet pkl pem crt p12 jks keystore snap golden sqlite sqlite3 png jpg svg pdf zip jar po arb bak orig tmp
    backup pyc xib storyboard xcworkspace unity prefab meta
    """.split()
)
NAMES = frozenset(
    """
    dockerfile makefile jenkinsfile procfile gemfile podfile pipfile justfile rakefile vagrantfile codeowners
    node_modules third_party testdata __pycache__ id_rsa kubeconfig
    """.split()
)
FOLDERS = frozenset("vendor dist build target legacy infra prod fixtures public assets charts".split())
ENV_FILES = [".env", ".env.*"]
ENV_TEMPLATES = ["*.example", "*.sample", "*.template", "*.dist"]

TESTS = "test/ tests/ __tests__/ spec/ e2e/ test_* *_test.* *.test.* *.spec.* *_spec.* conftest.py androidTest/"
YAML = "*.yml *.yaml"
LANGUAGES = {
    r"python|파이썬": "*.py *.pyi *.ipynb",
    r"typescript|ts|타입 ?스크립트": "*.ts *.tsx *.mts *.vue *.svelte",
    r"javascript|js|자바 ?스크립트": "*.js *.jsx *.mjs *.cjs",
    r"react|jsx|tsx|리액트": "*.jsx *.tsx",
    r"(?-i:Go)|golang|go (?:code|files?|코드|파일)": "*.go",
    r"rust|러스트": "*.rs",
    r"java|자바(?! ?스크립트)": "*.java",
    r"kotlin|코틀린": "*.kt *.kts",
    r"swift|스위프트": "*.swift",
    r"dart|다트": "*.dart",
    r"ruby|루비": "*.rb",
    r"php": "*.php",
    r"c#|csharp": "*.cs",
    r"c\+\+|cpp": "*.cpp *.cc *.h *.hpp",
    r"s?css|stylesheets?": "*.css *.scss *.less *.vue",
    r"html": "*.html",
    r"ya?ml|compose (?:files?|파일)|k8s manifests?|helm (?:values|charts)": YAML,
    r"(?:(?:shell|bash|[셸쉘]) ?|(?<=in ))(?:scripts|스크립트)|스크립트(?=에)": "*.sh",
    r"markdown|md|마크다운": "*.md *.mdx",
    r"(?:jupyter )?notebooks?|노트북": "*.ipynb",
    r"dockerfiles?|도커 ?파일": "Dockerfile* *.dockerfile",
}
KINDS = {
    r"lock[ -]?files?|(?:락|잠금|lock) ?파일": "*.lock *-lock.json *-lock.yaml *.lockb go.sum *.lockfile *.lock.hcl",
    r"env(?:ironment)? files?|(?:env|환경 ?변수) ?파일": " ".join(ENV_FILES),
    r"migrations?|마이그레이션": "migrations/ migration/ db/migrate/ alembic/versions/",
    r"(?:ci(?:/cd)?|(?:ci/)?github actions?) (?:config\w*|workflows?|pipelines?|설정)|workflow files?|워크플로우?": (
        ".github/workflows/ .gitlab-ci.yml .circleci/ Jenkinsfile"
    ),
    r"(?:auto-?)?generated (?:files?|code)|(?:자동 ?)?생성된? ?(?:파일|코드)": (
        "generated/ __generated__/ gen/ *.generated.* *.gen.* *_gen.* *.pb.go *_pb2.py *_pb2_grpc.py *.g.dart"
    ),
    r"snapshots?|스냅[샷숏]": "*.snap __snapshots__/",
    r"vendored": "vendor/ third_party/",
    r"(?:ssh|private) keys?|(?:ssh|개인|비밀) ?키": "~/.ssh/ *.pem id_rsa id_ed25519",
    r"(?:terraform )?state files?|(?:state|상태) ?파일": "*.tfstate *.tfstate.*",
    r"readmes?|리드미": "README*",
    r"change ?log|체인지 ?로그": "CHANGELOG*",
    r"license(?: file)?|라이[선센]스 ?파일": "LICENSE*",
    r"specs|(?:unit )?tests?|테스트": TESTS,
    r"docs|documentation|문서": "*.md *.mdx *.rst",
}
# Said of where code is forbidden, these mean anywhere but in tests.
NOT_TESTS = (
    r"non-?test(?: code| files?)?|(?:production|prod|library|app(?:lication)?) code"
    r"|(?:프로덕션|운영|라이브러리|앱) ?코드"
)
# The parts of a program, which its paths are usually named after.
LAYERS = {
    rf"{english}s?|{korean}": f"*{english}*"
    for english, korean in (
        pair.split(":")
        for pair in "backend:백엔드 frontend:프론트엔드 controller:컨트롤러 service:서비스 component:컴포넌트 "
        "handler:핸들러 model:모델 view:뷰 entity:엔티티 domain:도메인 template:템플릿 worker:워커".split()
    )
}
