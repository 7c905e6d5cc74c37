"""Programs that a sentence may name without quoting them. An unlisted one is known by its place in the sentence."""

PROGRAMS = frozenset(
    """
    git gh glab svn hg jj npm npx pnpm pnpx yarn bun bunx deno corepack nvm tsc ts-node tsx vite webpack turbo nx lerna
    eslint prettier biome jest vitest mocha playwright cypress prisma drizzle-kit knex typeorm sequelize nodemon pm2
    python pip pipx pipenv poetry uv uvx conda mamba pdm hatch twine virtualenv pytest tox nox ruff flake8 pylint mypy
    pyright isort alembic django-admin uvicorn gunicorn celery jupyter dbt airflow dvc mlflow wandb spark-submit
    cargo rustc rustup rustfmt gofmt goimports golangci-lint goreleaser protoc buf sqlc sqlx goose diesel
    gradle mvn sbt java javac kotlinc flyway liquibase ktlint dotnet nuget msbuild
    ruby gem bundler rails rake rspec rubocop php composer artisan phpunit wp iex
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
    telnet sftp
    """.split()
)
# Also ordinary words: each is a program only where the sentence treats it as one.
ALSO_WORDS = frozenset(
    """
    go make node find cat head tail less kill sleep touch echo black mix bundle pod swift vault fly stripe just env
    watch open export source reboot shutdown mount next flask service
    """.split()
)
IN_HANGUL = {
    "깃": "git",
    "도커": "docker",
    "테라폼": "terraform",
    "헬름": "helm",
    "그래들": "gradle",
    "메이븐": "mvn",
    "콘다": "conda",
    "카고": "cargo",
    "주피터": "jupyter",
}
OTHER_NAMES = {"maven": "mvn", "homebrew": "brew", "cocoapods": "pod", "ripgrep": "rg", "opentofu": "tofu"}

# Programs that do one job, so that to choose one is to rule out the others.
RIVALS = (
    "npm pnpm yarn bun",
    "npx pnpx bunx",
    "pip uv poetry pipenv conda pdm",
    "mvn gradle",
    "docker podman",
    "terraform tofu",
    "jest vitest mocha",
    "pytest unittest",
    "black ruff",
    "flake8 ruff pylint",
    "prettier biome",
    "eslint biome",
    "grep rg",
    "find fd",
    "rm trash",
)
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
# Subcommands that only look, and those that change something (as a pattern's term).
LOOKING = frozenset("get describe logs log status diff show list ls ps plan preview validate template synth".split())
CHANGING = (
    "apply|delete|create|update|edit|patch|replace|scale|drain|destroy|install|uninstall|upgrade|rollback|deploy|rm"
    "|put|terminate|stop|restart|prune|push|commit|reset|rebase|merge"
)
# Subcommands that people name without their program, as in "no reset --hard".
GIT_SUBCOMMANDS = frozenset("push commit reset rebase stash checkout clean merge cherry-pick pull add branch".split())

PRODUCTION = "prod|production|prd"
# What a word of the sentence looks like in a command line. An operation says what is done; the rest say to what.
OPERATIONS = {
    r"(?:delet|remov|destroy|drop|wip|prun|purg|nuk|tear)\w*|삭제|지[우워]|날[리려]|제거": (
        "delete|rm|remove|destroy|drop|prune|purge|uninstall|rmi|rb|terminate|del"
    ),
    r"install\w*|add(?:ing)?|설치|깔[지아]|추가": "install|add|i|get|require",
    r"(?:upgrad|updat|bump)\w*|업그레이드|업데이트": "upgrade|update|up",
    r"publish\w*|퍼블리시|게시": "publish|upload|push",
    r"deploy(?:ing)?|배포": "deploy|apply|publish|up|upgrade|install",
    r"apply(?:ing)?|적용": "apply",
    r"restart\w*|재시작": "restart",
    r"push\w*|푸[시쉬]": "push",
    r"reset\w*|리셋|초기화": "reset",
    r"roll(?:ing)? ?back|downgrad\w*|롤백|다운그레이드": "rollback|downgrade|undo|down",
    r"scal(?:e|ing)|스케일": "scale",
    r"build(?:ing)?|빌드": "build",
}
ENVIRONMENTS = {
    r"prod|production|운영|프로덕션|실서버|상용|프로드|실 ?DB": PRODUCTION,
    r"staging|스테이징": "staging|stage|stg",
}
THINGS = {
    "볼륨": "volume",
    "이미지": "image",
    "컨테이너": "container",
    "네임스페이스": "namespace",
    "파드": "pod",
    "시크릿": "secret",
    "버킷": "bucket",
    "테이블": "table",
    "캐시": "cache",
    "클러스터": "cluster",
    "인스턴스": "instance",
    "통합": "integration",
    "릴리스": "release",
    "릴리즈": "release",
    "핸들러": "handler",
    "컨트롤러": "controller",
    "컴포넌트": "component",
    "서비스": "service",
    "모델": "model",
    "템플릿": "template",
    "스크립트": "script",
    "마이그레이션": "migration",
    "도메인": "domain",
    "위젯": "widget",
    "라우터": "router",
}
