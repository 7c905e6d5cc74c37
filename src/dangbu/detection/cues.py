"""The phrases that the model reads as one feature each. What a cue is worth is learned in training.

A cue is here because the model does worse without it on people whom it has not read.
"""

PROGRAMS = """npm pnpm yarn bun npx node deno pip pipx uv poetry conda tox pytest ruff black flake8 mypy eslint
    prettier biome jest vitest cargo gradle maven cmake composer brew apt sudo docker podman kubectl
    terraform ansible grep rg sed curl wget jq bash zsh powershell"""

# In the notation of `language.phrases`.
CUES = {
    "lasting": """from_now_on from_now from_here_on going_forward in_future in_the_future next_time for_the_future
        generally normally ^remember keep_in_mind ^reminder for_later in_general for_future across_the_board
        moving_forward 앞으로 앞으론 다음부터 이제부터 향후 다시는 기본적으로 <되도록 담부터 지금부터는 이제부턴
        웬만하면 가급적 기억해 명심""",
    "always": """always never ever every_time each_time any_time anytime whenever by_default no_matter consistently
        in_every on_every for_every in_all 항상 절대 무조건 매번 <늘> 때마다 반드시 <꼭> 어떤_경우 그때그때 필수""",
    "every": """every each any anything everything everywhere anywhere throughout nothing nowhere all_new all_our
        모든 전부 마다 <다> 통일 어디든 마찬가지 든> 든지>""",
    "occasion": """when_you before_you when_youre if_youre when_i_ask when_i_say unless_i until_i whenever_you
        time_you ask_me after_each after_every each_task each_session if_you_need if_you_think if_you_are
        if_you_dont if_you_find if_something when_writing when_adding when_editing when_making when_running
        before_committing before_pushing before_making before_starting after_making my_permission before_any
        as_you_go without_asking ask_before my_approval 할_때 할_땐 쓸_때 릴_때 릴_땐 줄_때 기_전에 기_전엔 끝나면
        고치면 바꾸면 추가하면 수정하면 모르면 물어봐 물어보 허락 확인_받 멋대로 맘대로 임의로 작업_후 커밋_전
        수정_시> 수정_후 할때 말할_땐 올_때 낼_때 할_때는 을_땐 고칠_때 작업할 작업은 커밋은 커밋할 수정할 추가할
        만들_때 작성할 중간중간 라고_하면 말하면 물으면 물어보면 필요하면 필요한_건 묻고""",
    "ban": """must_not not_allowed forbidden stay_away unacceptable no_more off_limits 지_마 지_말 금지 면_안_돼
        면_안_되 면_안_됨 면_안_됩 절대_안 그만_해 지양 <안_써 <안_씀 <안_쓰 <안_해> <안_함 거_아니야 거_아님 ㄴㄴ
        지_말아 면_안_되지 안_붙여 안_만들 고친_게_아니 하면_안 불가 지_마시 자제 삼가""",
    "negation": "dont do_not never not no shouldnt should_not 지_않 <안> <못> 없이",
    "idiom": "never_mind no_problem no_worries dont_worry dont_know 걱정하지_마 걱정_마",
    "waives": "you_dont_need_to no_need_to dont_bother 안_해도_돼 안_해도_됨 않아도_됨 필요는_없 안_해도",
    "refusal": """didnt_ask never_asked 시키지_않 시키지도
        i_dont_want i_do_not_want i_dont_like i_do_not_like dont_want not_convinced not_happy
        id_rather_not we_shouldnt we_should_not dont_think_we dont_think_that dont_think_this dont_think_you 원치_않""",
    "taste": """i_prefer i_like i_dont_like id_rather my_preference i_expect annoying i_dont_love i_would_prefer
        i_cant_use i_hate 선호 싫어 좋아해 거슬""",
    "myself": """myself ill_do i_handle ill_run ill_take i_will_do i_commit i_push i_merge i_deploy 내가_할
        내가_직접 내가_해 제가_직접 는_내가 은_내가 맡겨 제가_해 내가_올""",
    "use": """use stick_to stick_with go_through go_in goes_in belong live_in follow <써> 써줘 써야 써주 쓰고 쓰는
        쓰지 쓴다 <씀> 씁니다 사용 거쳐 통해 따라 따르 기준으로 형식으로""",
    "said": """i_told_you told_you i_said i_asked ive_said ive_told how_many_times once_again we_discussed
        as_requested i_mentioned second_time 라고_했 라니까 라고$ 기로_했 말했 랬잖 몇_번을""",
    "undo": """revert reverted undid undo rollback put_it_back go_back restore start_over redo scrap was_before
        previous_version as_before as_it_was stick_with keep_it_as you_added 되돌려 되돌리 원복 롤백 원래대로 돌려놔
        복구 복원 처음부터 돌아가자 취소$""",
    "why_you": """why_did_you why_are_you why_would_you why_do_you why_didnt_you what_are_you_doing why_you
        why_is_there why_are_we why_did_we why_would_the what_about_the 누가 굳이 왜_자꾸 왜_또""",
    "no": "nope ^no ^nope ^nah ^wrong ^아니> ^아니야 ^아니요 ^아냐 ^아님 ^ㄴㄴ",
    "swears": "ffs fuck fucking shit damn hell dude jesus wth wtf 시발 씨발 ㅅㅂ",
    "only": """only just nothing_else anything_else the_rest alone as_is as_it_is leave skip ignore untouched
        no_other no_changes no_code read_only minimal stay_on 만> 만해 그대로 나머지 나머진 다른_건 다른_거 놔둬
        빼고 제외 건너뛰 생략 무시 범위 유지 그냥 최소한 빼줘 두고 <둬> 말고$""",
    "rules": """rule convention guideline principle preference agents_md claude_md your_memory memory memorize
        this_repo this_codebase this_project 규칙 원칙 컨벤션 지침 우리_팀 이_프로젝트 이_레포""",
    "tools": f"""{PROGRAMS} venv bundle compose makefile cat shell terminal command script cli dependency
        dependencies package library libraries lib install installing lockfile version dev_server tool subagent
        agent mcp python rm nix rustup pod flutter rails aws ssh psql tmux container server process port binary
        generator pipeline 패키지 라이브러리 의존성 설치 도커 명령 스크립트 터미널 도구 락_파일 버전 개발_서버
        에이전트 가상_환경 스킬 파이썬 컨테이너 프로세스 포트 서버 파이프라인 노드""",
    "git": """commit committing committed push pushing pushed branch branches merge merging rebase squash amend
        stash git pr pull_request main master force diff stage staged unstaged changelog co_author coauthor gh tag
        release issue ticket worktree upstream origin remote history 커밋 푸시 푸쉬 브랜치 머지 병합 리베이스 <깃
        체인지로그 릴리즈 워크트리 이슈""",
    "product": """user customer admin guest button modal dialog page screen menu sidebar header footer banner
        tooltip popup toast dropdown form input icon logo font color colour padding margin border layout card row
        panel window cursor scroll click tap press keyboard animation theme chart label image video avatar price
        account login email notification dashboard app game ui ux px selected selection visible widget view editor
        selector placeholder navigation search filter 사용자 유저 고객 회원 관리자 플레이어 버튼 모달 페이지 화면
        메뉴 사이드바 헤더 푸터 배너 팝업 입력 아이콘 로고 폰트 글자 색상 색으로 여백 간격 레이아웃 카드 패널 커서
        스크롤 클릭 애니메이션 차트 그래프 이미지 사진 영상 상품 주문 가격 할인 계정 로그인 가입 메일 알림 대시보드
        <앱 게임 목록 댓글 게시 디자인 모바일 검색 필터 정렬""",
    "behaviour": """it_should should_be should_show should_have make_it so_it be_able when_the if_the when_a if_a
        when_i the_default allow display show hide appear render return redirect trigger 게_해 게_만들 도록 게$ 게끔
        되게 보이게 나오게 누르면 클릭하면 클릭_시 선택하면 입력하면 표시 노출 보여 띄워 숨겨 이동 반환 리턴 기본값
        기능 가능하 수_있게""",
    "bug": """error crash crashes crashed fail failed failing broken bug doesnt does_not isnt is_not wont cant
        not_working nothing_happens hang freeze blank missing i_get im_getting getting i_see i_got slow stuck
        flicker 에러 오류 버그 실패 깨져 깨짐 깨지 <안_돼 <안_되 <안_됨 <안_나 <안_뜨 <안_떠 <안_보 <안_먹 지_않아
        느려 나와 나오는데 나옴 뜨는데 <떠> 발생 문제 현상 되지_않 보이지_않 나오지_않 뜨지_않 동작하지_않
        발생하지_않 제대로_안 이상하 이상해 이상한데""",
}

# What the user is told of a feature that spoke for a finding.
MEANINGS = {
    "lasting": ("holds from now on", "앞으로도 적용됨"),
    "always": ("allows no exception", "예외를 두지 않음"),
    "every": ("covers every case", "모든 경우를 가리킴"),
    "occasion": ("names a recurring occasion", "반복되는 상황을 가리킴"),
    "ban": ("forbids something", "금지하는 말"),
    "waives": ("says what is not needed", "하지 않아도 될 일을 말함"),
    "refusal": ("turns something down", "원하지 않는다고 함"),
    "taste": ("states a preference", "선호를 밝힘"),
    "myself": ("says who does what", "누가 할지 정함"),
    "use": ("says what to use", "쓸 것을 정해 줌"),
    "said": ("was said before", "전에도 한 말"),
    "undo": ("asks to undo", "되돌리라고 함"),
    "why_you": ("asks why it was done", "왜 그랬는지 따짐"),
    "no": ("opens with an objection", "반박으로 시작함"),
    "swears": ("finds fault", "불만을 드러냄"),
    "only": ("limits the job", "범위를 제한함"),
    "rules": ("speaks of rules", "규칙을 말함"),
    "tools": ("is about tools", "도구에 관한 말"),
    "git": ("is about version control", "버전 관리에 관한 말"),
    "cut_short": ("came right after stopping the agent", "에이전트를 멈춘 직후에 한 말"),
}
