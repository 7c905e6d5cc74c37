"""English for the detector: the phrases of each cue, and the form of a sentence by its mood and what it refers to.

What a cue is worth is learned in training.
"""

import re
from itertools import dropwhile, pairwise

from dangbu.language.phrases import words_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Verbs that say how to go about things, and those that mostly hand out a job.
_MANNERS = _words("answer ask avoid be follow keep leave prefer reply respond speak stay stick talk treat use")
_VERBS = _MANNERS | _words(
    """add adjust analyze apply assert audit branch build bump call cap catch change check cite clean clone close commit
    compare confirm continue convert copy create cut declare define delete deploy describe do document draft drop edit
    escape explain extract fetch find finish fix flag follow format generate get give go handle hide implement import
    include inject install investigate kill let limit link list load log look lose make mark match mention merge mock
    modify move name open output pass paste pin ping prefix print propose pull push put quote raise read rebase refactor
    remove rename replace report reproduce restart return reuse review revert rewrite run save say search send set show
    sign skip sort spawn split squash stage start store suggest summarize switch tag take tell test throw try update
    validate verify wait work wrap write"""
)
_OPENERS = _words(
    "ok okay alright please pls plz and also but so just now then oh btw hey yes yeah only first hm hmm well actually"
)
_DETERMINERS = _words("the this that these those its my your their")
_POINTERS = _words("the this that these those it them xfile")
_SUBJECTS = _words("i you it we that this they")
_AUXILIARIES = _words(
    """is are was were be been am do does did have has had can could should would will must may might need needs
    isnt arent wasnt dont doesnt didnt havent hasnt cant couldnt shouldnt wouldnt wont"""
)
_FUNCTION_WORDS = (_DETERMINERS | _POINTERS | _SUBJECTS | _AUXILIARIES) | _words(
    """a an any all each every some no not never always only just too also still again here there now me us our
    im ive ill id youre youve thats lets and or but so if when because than as like of to in on at by for from with
    without into via over before after until unless instead what why how which who where please stop want think"""
)
_NOT_PLURAL = _FUNCTION_WORDS | _words("whats theres yes vs thanks pls less plus works looks seems")
_SUPPOSING = _words("would could might wed id")
_THIRD_PERSON = _words(
    "uses relies returns decides reads writes runs creates provides stores handles loads sends takes"
)
_IRREGULAR_PASTS = _words("was were did had got went ran saw seen made said took broke forgot wrote knew heard found")
_PRACTICE_VERBS = _words(
    """go goes live lives belong belongs stay stays come comes follow follows must need needs use take return run start
    dont cant wont only are"""
)
_NO_PRACTICE = _words("know get see already probably actually really basically")
_NOT_BANNED_BY_NO = _FUNCTION_WORDS | _VERBS | _words("idea problem worries rush thanks luck errors way preference")
_NOT_BANNED_BY_DONT = _words("mind worry forget know think see understand care remember seen had we you i would")
_CLAUSE = re.compile(
    r"[,;:(]|\s[-–—]+\s|—|\b(?:and|but|so|then|from now on|going forward|in (?:the )?future|next time"
    r"|(?:can|could) you)\b"
)
_KIND_OF_PROJECT = r"\b(?:this is|it'?s|we'?re) an? \S+ (?:repo|monorepo|project|workspace|codebase|shop)\b"
_SAID_BEFORE = r"^i (?:said|told you) (?=never|always|don)"
_THIS_NOT_THAT = r"^\w+(?: \S+){0,2} (?:not|over|>) \S+$"

# In the notation of `language.phrases`.
CUES = {
    "lasting": """from_now_on from_now from_here_on going_forward moving_forward in_future in_the_future next_time
        future_reference for_the_future as_a_rule general_rule ground_rule ^in_general generally normally ever_again
        a_habit rule_of_thumb henceforth under_no_circumstance ^remember keep_in_mind ^rule ^reminder standing_rule
        for_good permanently from_today for_later for_all_future in_later as_standard standard_practice
        by_convention ^generally ^normally in_general general_matter for_future across_the_board from_this_point
        next_times my_rule a_given""",
    "always": """always never ever every_time each_time any_time anytime whenever at_all_times by_default
        no_exception no_matter without_exception each_and_every consistently in_every on_every for_every in_all""",
    "every": "every each any anything everything everywhere anywhere throughout nothing nowhere all_new all_our",
    "ban": """must_not mustnt not_allowed forbidden banned off_limits hands_off refrain cant_just you_not_to
        stay_out stay_away keep_out can_you_not not_acceptable dont_accept dont_belong you_stop you_stopped no_go
        lay_off cut_it_out enough_with go_easy is_never_the is_not_a_fix isnt_a_fix not_a_solution cheating
        doesnt_count not_ok not_okay unacceptable wont_get_merged must_never not_by_you is_a_no are_a_no
        not_something_you off_the_table dont_get_to doesnt_get_through wont_pass_review doesnt_belong not_permitted
        prohibited is_read_only are_read_only stop_with no_more never_again not_welcome""",
    "negation": "dont do_not never not no shouldnt should_not",
    "instead": "instead rather_than prefer in_favor_of in_favour_of",
    "use": "use stick_to stick_with go_through goes_through go_in goes_in belong live_in lives_in follow",
    "must": """must has_to have_to needs_to need_a needs_a need_an needs_an required mandatory should_always
        should_never got_to gotta needs_my is_a_must requires""",
    "should": "should shouldnt should_not supposed_to ought make_sure ensure",
    "you_must": """you_should you_must you_need_to you_have_to you_shouldnt you_to dont_forget do_not_forget
        remember_to be_sure_to you_dont you_never you_always you_cant""",
    "house": """for_this_repo in_this_repo in_this_codebase for_this_codebase we_never we_always were_on this_repo
        this_codebase the_codebase this_team our_team the_team our_convention convention house_style policy
        around_here how_we in_this_house the_rule our_standard guideline style_guide this_monorepo in_this_app
        in_this_service this_machine my_machine in_this_project this_project_use this_project_is for_this_project
        project_wide repo_wide house_rule our_style our_way our_pattern note_that_we heads_up for_the_record
        in_my_code is_our are_our we_stopped we_dropped we_moved we_switched we_migrated we_no_longer all_our
        whole_repo whole_project whole_codebase across_the_repo across_the_codebase this_box this_company this_lab
        here_though""",
    "we": "we our",
    "taste": """i_prefer i_hate i_like i_dont_like i_dislike id_rather i_would_rather my_preference cant_stand
        not_a_fan i_expect i_dont_want_you i_do_not_want_you i_dont_want_to_see i_never_want i_always_want annoying
        annoys drives_me tired_of sick_of drives_me_nuts pet_peeve bugs_me i_dont_love id_prefer i_would_prefer
        i_want_you_to_always i_cant_use i_dont_review""",
    "refusal": """i_dont_want i_do_not_want i_dont_like i_do_not_like dont_want dont_love not_a_fan i_disagree
        not_convinced not_sold not_happy i_wouldnt i_would_not id_rather_not i_would_rather_not not_keen we_shouldnt
        we_should_not dont_think_we dont_think_that dont_think_thats dont_think_this dont_think_you dont_think_so
        dont_agree""",
    "until": "until till",
    "hearsay": "says said_that saying_that they_want wants according_to it_reads should_read",
    "rules": "rule convention guideline principle preference ground_rule",
    "instructions": "agents_md claude_md your_memory your_instruction",
    "myself": """myself my_job ill_do i_do_the i_handle ill_handle leave_that_to_me my_call are_mine is_mine ill_run
        ill_write ill_take i_will_do let_me_do let_me_handle i_commit i_push i_merge i_deploy""",
    "said": """i_told_you told_you i_said i_asked i_already_told i_already_said ive_said ive_told how_many_times
        as_i_said like_i_said once_again didnt_i we_agreed we_discussed i_just_said ^again_i as_discussed
        as_i_mentioned like_i_asked as_requested i_mentioned second_time third_time ive_asked i_keep_telling
        i_keep_saying last_time_too told_you_before""",
    "keeps": """you_keep keep_forgetting you_always do_you_keep did_it_again you_tend youve_been you_have_been
        you_keep_on you_constantly every_single_time""",
    "again": "again still",
    "occasion": """when_you before_you when_youre if_youre when_i_ask when_i_say unless_i until_i whenever_you
        time_you without_asking ask_me ask_first ask_before check_with_me tell_me_before if_unsure in_doubt
        after_each after_every before_each before_every each_task every_task each_session every_session if_youre_not
        if_you_need if_you_cant if_you_change if_you_add if_you_think if_you_touch if_you_are if_you_dont
        if_you_find if_you_see if_you_ever if_something unless_you unless_asked unless_told when_writing when_adding
        when_changing when_editing when_working when_making when_creating when_running when_committing
        before_committing before_pushing before_adding before_making before_running before_changing before_starting
        before_saying before_deleting after_editing after_changing after_making my_ok my_approval my_permission
        my_go_ahead sign_off keep_me_posted when_possible where_possible where_you_can if_i_ask if_i_say before_any
        after_any any_time_you as_you_go start_of_every end_of_every""",
    "order": "before after first when unless without after_you once_you",
    "for_this": "for_this in_this on_this this_case from_this",
    "for_now": """yet for_now right_now this_time this_once just_once for_the_moment for_the_time_being temporarily
        today tonight not_now for_this_one in_this_pr for_this_pr this_task this_ticket this_pass this_round
        this_session this_change hold_off at_this_point at_this_stage for_today lets_not in_this_branch for_a_moment
        for_a_second at_the_moment for_the_demo first_pass this_iteration this_commit this_fix not_yet
        for_this_change this_experiment this_run this_one_time this_demo for_this_demo this_hotfix until_its
        lets_park""",
    "pointing": "this that these those it here there this_one that_one the_other above",
    "only": """only just nothing_else anything_else the_rest alone as_is as_it_is leave skip ignore out_of_scope
        untouched nothing_more no_other no_changes no_edits no_code without_changing without_touching
        without_modifying without_editing read_only unchanged minimal stay_on""",
    "no": "nahh nahhh nope ^no ^nope ^nah ^wrong no_no",
    "halt": "^wait ^stop$ ^hold_on ^hang_on ^abort ^cancel no_wait stop_stop ^enough ^whoa ^pause",
    "mistaken": """not_what i_meant i_mean misunderstood misread thats_not that_is_not this_is_not that_isnt
        thats_wrong youre_wrong is_wrong the_wrong incorrect not_right not_true not_correct no_sense didnt_ask
        never_said never_asked not_like_that not_quite talking_about not_the_point backwards who_told who_said
        didnt_want i_gave_you to_be_clear wasnt_clear other_way who_asked had_in_mind cant_we_just how_can_you
        didnt_say didnt_mean not_really_what not_exactly not_the_same not_the_right not_the_issue not_the_problem
        not_the_cause not_how isnt_what isnt_how isnt_the isnt_right its_not it_is_not those_arent these_arent
        that_cant_be doesnt_sound_right doesnt_look_right doesnt_seem_right doesnt_make_sense doesnt_match
        inaccurate misleading confusing_the confused_the mixing_up mixed_up my_point to_clarify i_was_asking
        i_was_expecting i_expected i_was_hoping i_was_after i_was_referring im_referring im_asking im_talking
        i_wanted more_than_i reversed opposite the_other_one wrong that_wont_work this_wont_work supposed_to
        this_shouldnt that_shouldnt shouldnt_be_there shouldnt_be_needed i_actually_want i_actually_wanted
        what_i_want not_it not_that_one not_this_one""",
    "undo": """revert reverted undid undo roll_back rollback put_it_back change_it_back go_back bring_back restore
        start_over redo scrap way_it_was we_had_before was_before kill_this kill_that take_that_out previous_version
        as_before like_before as_it_was old_way stick_with keep_it_as you_added""",
    "you_did": """you_just you_didnt you_did you_havent you_forgot you_missed you_broke you_left you_made you_said
        you_still you_wrote you_put you_ran you_took you_did_not youre you_are youve your_change your_fix your_code
        you_even should_have shouldnt_have you_seem you_only you_added you_changed you_removed you_deleted you_used
        you_created you_introduced you_ignored you_skipped you_dropped you_lost you_got you_gave you_keep your_plan
        your_last your_edit your_solution your_approach your_version your_implementation your_test your_suggestion
        your_answer your_summary you_forget you_never you_havnt you_have_not you_claimed you_told youve_done
        you_fucked you_messed you_screwed""",
    "why_you": """why_did_you why_are_you why_would_you why_do_you whyd_you why_have_you why_didnt_you
        what_are_you_doing what_did_you_do why_you why_is_there why_are_we why_did_we why_would_we why_would_the
        what_about_the""",
    "scorn": """seriously come_on kidding stupid dumb ugly hack hacky overkill pointless useless redundant
        unnecessary nonsense garbage terrible horrible worse mess sloppy lazy too_complicated too_complex
        overcomplicating overengineering too_much too_long too_verbose way_too no_need dont_need we_dont_need
        not_needed bad silly way_more over_engineered overengineered over_engineering overly convoluted bloated
        clunky awkward weird confusing excessive no_reason no_point not_necessary isnt_needed keep_it_simple
        band_aid symptom not_good not_great meh yuck gross suck awful idiot overbuilt overthinking""",
    "reason": """because since otherwise so_that or_else thats_why thats_how for_a_reason got_burned bit_us
        it_breaks nobody""",
    "question": """^what ^whats ^why ^how ^where ^which ^who ^is ^are ^does ^did ^do_we ^do_you ^do_i ^should ^would
        ^will ^have_you ^can_i ^can_we ^could_we ^any ^isnt ^wouldnt wonder wondering""",
    "asking": "can_you could_you would_you please pls plz help_me",
    "wish": "i_want i_need id_like i_would_like we_need we_want lets let_us we_should we_could we_can",
    "hedge": """maybe perhaps might i_think i_guess probably not_sure seems looks_like i_believe possibly iirc afaik
        iiuc i_suppose""",
    "next": "^now ^next ^then ^also ^and ok_now and_then after_that continue proceed go_ahead keep_going the_same",
    "content": """^yes ^yeah ^yep ^ok ^okay ^sure ^great ^good ^nice ^perfect ^cool ^alright ^awesome thanks
        thank_you lgtm sounds_good looks_good works_now that_works youre_right you_are_right you_can feel_free sorry
        my_bad my_fault""",
    "idiom": """never_mind nevermind no_problem no_worries dont_worry no_rush no_thanks no_idea no_luck not_bad
        dont_know dont_mind dont_see dont_understand dont_have dont_remember not_always we_dont_have we_dont_know
        why_not as_always no_objection never_knew never_seen never_heard no_error no_longer let_me_know
        not_a_problem not_a_big not_urgent no_big i_dont_care i_dont_get_it try_again""",
    "bug": """error crash crashes crashed fail failed failing broken bug doesnt does_not isnt is_not wont cant
        not_working nothing_happens hang freeze blank missing i_get im_getting getting i_see i_got slow stuck
        flicker""",
    "build": """add create implement build make write generate fix update change remove delete rename move refactor
        convert replace set_up support integrate investigate find look explain""",
    "behaviour": """it_should should_be should_show should_have make_it so_it be_able when_the if_the when_a if_a
        when_i the_default allow display show hide appear render return redirect trigger""",
    "product": """user customer visitor admin guest player button modal dialog page screen menu sidebar header
        footer banner tooltip popup toast dropdown form input icon logo font color colour padding margin border
        layout card row panel window cursor scroll click tap hover press key keyboard animation theme chart label
        image video avatar cart price coupon discount account login signup password email notification dashboard app
        game ui ux px selected selection visible widget view editor selector placeholder navigation search filter""",
    "git": """commit committing committed push pushing pushed branch branches merge merging rebase squash amend
        stash git pr pull_request main master force diff stage staged unstaged changelog co_author coauthor gh tag
        release issue ticket worktree upstream origin trunk remote history cherry_pick""",
    "checks": """test testing lint linter linting typecheck type_check formatter format formatting ci coverage mock
        mocking fixture assertion assert verify suite spec snapshot compile benchmark exit_code eslint prettier ruff
        mypy tsc pytest jest vitest rspec clippy rubocop gofmt black passing pass green""",
    "tools": """npm pnpm yarn bun npx pip uv poetry conda venv cargo gradle gradlew maven mvn bundle composer brew
        apt sudo docker compose podman kubectl helm terraform makefile grep rg sed cat curl bash shell powershell
        terminal command script cli dependency dependencies package library libraries lib install installing
        lockfile version dev_server tool subagent agent mcp python node rm nix deno tox nox pipx pipenv rustup sbt
        cmake bazel ninja xcodebuild pod fastlane flutter dotnet nuget rake rails ansible aws gcloud ssh psql jq
        wget tmux vim virtualenv container server process port binary generator pipeline""",
    "style": """comment docstring naming name variable function method class classes type typed import export indent
        indentation tabs spaces semicolon quotes snake_case camelcase kebab pascalcase constant hardcode hardcoded
        hardcoding magic exception catch throw panic unwrap log logging logger print println console helper
        abstraction wrapper fallback inline async await interface enum module component hook controller handler
        service repository layer query queries sql orm transaction code todo annotation cast null struct pattern
        logic string repo_layer dto entity model reducer prop props schema_type error_handling try_catch dead_code
        boilerplate singleton global mutable immutable callback promise lambda closure generic_type decorator macro
        css tailwind classname jsx hardcodes signature parameter argument return_type identifier spelling uppercase
        lowercase upper_case lower_case prefix suffix line_length regex timestamp utc float decimal thread""",
    "places": """migration schema database db prod production staging deploy deploying secret credential env config
        generated vendor legacy folder directory dir root repo file docs documentation readme markdown md backup
        infra""",
    "talk": """answer reply replies respond response explain explanation summary summaries summarize summarizing
        recap concise brief short terse verbose preamble jargon emoji bullet tone apologize apologizing english
        korean language wording prose tell_me say saying talk report plain sentence paragraph question bold
        markdown_table heading headings compliment praise filler fluff text_wall essay chat message_me update_me""",
    "conduct": """ask asking confirm permission approval plan guess guessing assume assuming claim check checking
        read touch touching edit editing modify run running review scope refactoring step finish done evidence
        delegate by_hand manually root_cause workaround""",
    "doubt": """are_you_sure you_sure really_need really_necessary is_that_necessary is_this_necessary why_not_just
        why_not_use couldnt_you cant_you couldnt_we shouldnt_it shouldnt_this shouldnt_that shouldnt_we shouldnt_you
        wouldnt_that doesnt_that isnt_that didnt_you didnt_we dont_we_already dont_get_why dont_see_why
        dont_understand_why what_happened_to where_did did_you_actually did_you_really why_do_we why_is_that
        why_is_this why_a why_two whats_the_point cant_we i_doubt doesnt_the isnt_this isnt_it isnt_there why_would
        how_about_you""",
    "already": "already",
    "but": "but except though however although",
    "you": "you your",
    "waives": "you_dont_need_to you_dont_have_to no_need_to dont_bother you_never_need",
    "hesitates": "^actually ^but ^dude ^um ^ugh ^eh ^huh ^hm ^hmm ^well ^not",
    "swears": "wtf ffs fuck fucking fucked shit damn hell omfg dude jesus omg crap bullshit wth smh",
    "why": "why",
}


def forms(sentence: str, words: list[str]) -> dict[str, bool]:
    sentence = re.sub(_SAID_BEFORE, "", sentence.lower())
    clauses = [list(dropwhile(_OPENERS.__contains__, words_of(clause))) for clause in _CLAUSE.split(sentence)]
    clauses = [clause for clause in clauses if clause] or [words]
    return _mood(sentence, clauses) | _reference(words, clauses) | _voice(sentence, words, clauses[0])


def word_features(words: list[str]) -> list[str]:
    """Single words and pairs of them, and how the sentence opens."""
    pairs = pairwise(["^", *words])
    return [*(f"={word}" for word in words), *(f"={first} {second}" for first, second in pairs)]


def _mood(sentence: str, clauses: list[list[str]]) -> dict[str, bool]:
    heads = [clause[0] for clause in clauses]
    describes = heads[0] in ("the", "if", "when", "there", "theres") or (
        heads[0] not in _VERBS and not _THIRD_PERSON.isdisjoint(clauses[0][1:4])
    )
    contrasts = "not" in heads[1:] or "never" in heads[1:] or bool(re.match(_THIS_NOT_THAT, sentence))
    return {
        "command": _commands(clauses[0]),
        "later_command": any(map(_commands, clauses[1:])),
        "manner": not _MANNERS.isdisjoint(heads),
        "ban": any(map(_forbids, clauses[:1] if describes and "no" in heads else clauses)),
        "insists": any(map(_insists, clauses)),
        "instead": contrasts and not describes,
        "contrast": contrasts and describes,
        "describes": describes,
        "tag_question": sentence.endswith(("no?", "right?", "it?", "we?", "they?", "you?")),
        "house": any(map(_states_our_way, clauses)) or (contrasts and bool(re.search(_KIND_OF_PROJECT, sentence))),
    }


def _reference(words: list[str], clauses: list[list[str]]) -> dict[str, bool]:
    orders = [clause for clause in clauses if _commands(clause) or _forbids(clause)]
    return {
        "generic": any(
            _is_plural(word) and _DETERMINERS.isdisjoint(words[max(0, at - 2) : at])
            for at, word in enumerate(words)
            if word[-1] == "s"
        ),
        "generic_order": any(len(clause) > 2 and _POINTERS.isdisjoint(clause) for clause in orders),
        "generic_topic": any(map(_states_a_practice, clauses)),
        "definite": "the" in words,
        "definite_object": any(clause[0] in _VERBS and not _POINTERS.isdisjoint(clause[1:3]) for clause in orders),
        "bans_this": any(_forbids(clause) and not _POINTERS.isdisjoint(clause[1:5]) for clause in orders),
        "definite_topic": clauses[0][0] in ("the", "it", "its"),
    }


def _voice(sentence: str, words: list[str], opening: list[str]) -> dict[str, bool]:
    deeds = [(who, deed) for who, deed in pairwise(words) if who in _SUBJECTS and _is_past(deed)]
    return {
        "narrator": opening[0] in ("i", "im", "ive", "ill", "id"),
        "past": bool(deeds),
        "you_did": any(who == "you" and deed.endswith("ed") for who, deed in deeds),
        "about_the_agent": opening[0] in ("you", "your", "youre", "youve"),
        "supposing": not _SUPPOSING.isdisjoint(words),
        "excess": "too" in words
        and any(word == "too" and after not in _FUNCTION_WORDS for word, after in pairwise(words)),
        "exclaims": sentence.endswith(("!", "??")),
    }


def _commands(clause: list[str]) -> bool:
    """It opens with a known verb, or with any word that takes an object at once."""
    head, after = clause[0], clause[1] if len(clause) > 1 else ""
    if head in _VERBS:
        return after not in _AUXILIARIES and after not in ("we", "you", "i")
    is_bare = head not in _FUNCTION_WORDS and not head.endswith(("s", "ed", "ing"))
    return is_bare and after in ("the", "me", "them", "a", "every", "all")


def _forbids(clause: list[str]) -> bool:
    head, after = clause[0], clause[1] if len(clause) > 1 else ""
    if head in ("stop", "quit"):
        return after.endswith("ing")
    if head == "no" and after != "dont":
        return bool(after) and after not in _NOT_BANNED_BY_NO and not any(map(_is_past, clause[2:]))
    is_negative = head in ("no", "dont", "never", "avoid") or (head, after) == ("do", "not")
    return is_negative and after not in _NOT_BANNED_BY_DONT and not _is_past(after)


def _insists(clause: list[str]) -> bool:
    if clause[0] in ("always", "never") and len(clause) > 1:
        return not _is_past(clause[1]) and clause[1] not in ("would", "mind")
    return clause[-1] in ("always", "everywhere", "anywhere") and _commands(clause)


def _states_a_practice(clause: list[str]) -> bool:
    """A bare subject and how it is handled: "secrets go in the vault", "money is stored in cents"."""
    if clause[0] in _VERBS or (clause[0] in _FUNCTION_WORDS and clause[0] not in ("our", "all", "every", "any")):
        return False
    return any(
        word in _PRACTICE_VERBS or (word in ("is", "get", "gets") and after.endswith(("ed", "en", "our")))
        for word, after in pairwise(clause[1:6])
        if clause[clause.index(word) - 1] not in ("to", "we")
    )


def _states_our_way(clause: list[str]) -> bool:
    """What the team does as a matter of course: "we squash", but not "we should" or "the one we use"."""
    if clause[0] != "we" or len(clause) < 3:
        return False
    verb = clause[2] if clause[1] in ("dont", "only", "just") else clause[1]
    return verb == "do" or not (verb in _FUNCTION_WORDS or verb in _NO_PRACTICE or _is_past(verb))


def _is_plural(word: str) -> bool:
    return word[-2:] != "ss" and word not in _NOT_PLURAL


def _is_past(word: str) -> bool:
    return (word.endswith("ed") and len(word) > 4) or word in _IRREGULAR_PASTS
