-- A store as dangbu 0.1.0 wrote it. Every later release must open it, so it is never edited.
PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE corrections (
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('forbidden', 'standing', 'candidate', 'task')),
    state TEXT NOT NULL CHECK (state IN ('active', 'unconfirmed', 'retired')),
    quote TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    source TEXT NOT NULL,
    category TEXT NOT NULL,
    only_host TEXT NOT NULL,
    about_role INTEGER NOT NULL,
    needs_request INTEGER NOT NULL,
    enforcement TEXT NOT NULL CHECK (enforcement IN ('', 'firm', 'advice')),
    stated TEXT NOT NULL,
    times INTEGER NOT NULL,
    said_at REAL NOT NULL,
    last_said_at REAL NOT NULL,
    learned_at REAL NOT NULL,
    changed_at REAL NOT NULL,
    reviewed_at REAL NOT NULL,
    synced_at REAL NOT NULL,
    host TEXT NOT NULL,
    session TEXT NOT NULL,
    ref TEXT NOT NULL,
    request TEXT NOT NULL,
    request_turn TEXT NOT NULL,
    call TEXT NOT NULL,
    retired_at REAL NOT NULL,
    retired_by TEXT NOT NULL
);
INSERT INTO "corrections" VALUES('6eb2daa49a','/srv/shop','standing','active','Always use pnpm in this repo, never npm.','dd818aea1ae18e519a2e','detector','other','',0,0,'','',2,1730542415.0,1730974418.0,1732270412.0,1732270412.0,0.0,0.0,'claude-code','s1','#5','Add a date library','bcdbfcca39e5539d8e85','{"name": "Bash", "arguments": {"command": "npm install dayjs"}}',0.0,'');
INSERT INTO "corrections" VALUES('274e38f0d6','/srv/shop','standing','retired','앞으로 절대 커밋하지 마','b64fb0dd129fdd0baa3c','detector','other','',0,0,'','',1,1730974422.0,1730974422.0,1732270412.0,1732270412.0,0.0,0.0,'codex','s2','#12','Always use pnpm in this repo, never npm.','72ba494c3f95a61de644','',1731406418.0,'이제 커밋해도 돼');
INSERT INTO "corrections" VALUES('8333e3eb5a','/srv/shop','standing','active','앞으로 로그 메시지는 항상 영어로 써','712724386d20f34e182d','detector','other','',0,0,'','',1,1731406416.0,1731406416.0,1732270412.0,1732270412.0,0.0,0.0,'pi','s3','#4','결제 로그 추가해줘','5bac8c561d2ee37922f4','{"name": "bash", "arguments": {"command": "pytest"}}',0.0,'');
INSERT INTO "corrections" VALUES('8668bc7c78','/srv/shop','task','active','don''t write code yet','7236d0a800de4f21d423','detector','other','',0,0,'','',1,1731406420.0,1731406420.0,1732270412.0,1732270412.0,0.0,0.0,'pi','s3','#8','앞으로 로그 메시지는 항상 영어로 써','1b5626d5ea8f883a85c7','',0.0,'');
INSERT INTO "corrections" VALUES('6610e6a989','/srv/shop','candidate','active','Always run the linter before you finish.','42754c648458eb095877','detector','stopped','',0,0,'','',1,1731838412.0,1731838412.0,1732270412.0,1732270412.0,0.0,0.0,'codex','s4','#2','','','',0.0,'');
INSERT INTO "corrections" VALUES('a25a24ab84','','forbidden','active','never force push','a4e08f5317e798603070','user','other','',0,0,'','',1,1732270412.0,1732270412.0,1732270412.0,1732270412.0,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('9c8db7e9da','','forbidden','active','releases are mine','dd1ab71460706a6dbe79','user','other','',0,0,'','{"command": ["make release"]}',1,1732270412.0,1732270412.0,1732270412.0,1732270412.0,0.0,0.0,'','','','','','',0.0,'');
CREATE TABLE guard_words (
    word TEXT NOT NULL,
    guard INTEGER NOT NULL REFERENCES guards (number) ON DELETE CASCADE,
    PRIMARY KEY (word, guard)
) WITHOUT ROWID;
INSERT INTO "guard_words" VALUES('npm',1);
INSERT INTO "guard_words" VALUES('push',2);
INSERT INTO "guard_words" VALUES('release',3);
CREATE TABLE guards (
    number INTEGER PRIMARY KEY,
    correction TEXT NOT NULL REFERENCES corrections (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    spec TEXT NOT NULL
);
INSERT INTO "guards" VALUES(1,'6eb2daa49a','command','{"alternative": "Always use pnpm in this repo", "cues": ["npm", "install", "from", "without", "globally", "system", "wide", "global", "installs", "packages", "전역", "글로벌", "설치", "upgrad", "updat", "bump", "dependenc", "ies", "deps", "librar", "libs", "gems", "crates", "의존성", "패키지", "라이브러리", "디펜던시", "업그레이드", "업데이트", "올", "add", "introduc", "new", "pull", "추가", "run", "ning", "start", "launch", "execut", "apply", "spin", "restart", "dev", "elopment", "local", "servers", "개발", "로컬", "서버", "실행", "돌", "띄", "적용", "구동", "기동", "시작"], "kind": "command", "patterns": ["npm"], "unless": ["pnpm"]}');
INSERT INTO "guards" VALUES(2,'a25a24ab84','command','{"cues": ["push", "git", "forced", "푸", "강제", "포스", "from", "without", "force", "rewrit", "history", "히스토리", "이력", "재작성", "바꾸", "고치", "변경", "다시", "delet", "remov", "drop", "ping", "wip", "prun", "destroy", "remote", "branch", "원격", "리모트", "브랜치", "삭제", "지", "날", "제거", "드", "creat", "mak", "open", "add", "cut", "ting", "new", "rais", "tags", "tag", "ging", "any", "releases", "versions", "태그", "만들", "생성", "거나", "올", "publish", "퍼블리"], "kind": "command", "patterns": ["git push --force|--force-with-lease"]}');
INSERT INTO "guards" VALUES(3,'9c8db7e9da','command','{"cues": ["release", "make", "creat", "mak", "open", "add", "cut", "ting", "new", "rais", "from", "without", "releases", "릴리", "만들", "생성", "거나", "올", "publish", "퍼블리"], "kind": "command", "patterns": ["make release"]}');
CREATE TABLE injections (
    id TEXT NOT NULL UNIQUE,
    at REAL NOT NULL,
    project TEXT NOT NULL,
    host TEXT NOT NULL,
    session TEXT NOT NULL,
    block TEXT NOT NULL,
    quotes INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    characters INTEGER NOT NULL
);
INSERT INTO "injections" VALUES('7965437296865d71',1732270412.0,'/srv/shop','claude-code','s5','pin',4,632,342);
CREATE TABLE judge_queue (
    turn TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    said_at REAL NOT NULL,
    text TEXT NOT NULL,
    answer TEXT NOT NULL,
    provenance TEXT NOT NULL,
    attempts INTEGER NOT NULL
);
CREATE TABLE last_run (action TEXT NOT NULL, subject TEXT NOT NULL, detail TEXT NOT NULL);
INSERT INTO "last_run" VALUES('added','6eb2daa49a','f10bf52d0bc0c8b964ed');
INSERT INTO "last_run" VALUES('repeated','6eb2daa49a','72ba494c3f95a61de644');
INSERT INTO "last_run" VALUES('added','274e38f0d6','3eb85f7bf9573a85c300');
INSERT INTO "last_run" VALUES('added','8333e3eb5a','1b5626d5ea8f883a85c7');
INSERT INTO "last_run" VALUES('retired','274e38f0d6','97c4fb86a08121dd5127');
INSERT INTO "last_run" VALUES('added','8668bc7c78','1702ff96a04db85226e8');
INSERT INTO "last_run" VALUES('added','6610e6a989','c9816060c927f36321cd');
INSERT INTO "last_run" VALUES('read','/srv/home/history/rollout-s1.jsonl','');
INSERT INTO "last_run" VALUES('read','/srv/home/history/rollout-s2.jsonl','');
INSERT INTO "last_run" VALUES('read','/srv/home/history/rollout-s3.jsonl','');
INSERT INTO "last_run" VALUES('read','/srv/home/history/rollout-s4.jsonl','');
CREATE TABLE preferences (project TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (project, name));
INSERT INTO "preferences" VALUES('','guards.compiledBy','0.1.0');
INSERT INTO "preferences" VALUES('','terms.indexedBy','0.1.0');
CREATE TABLE sightings (
    correction TEXT NOT NULL REFERENCES corrections (id) ON DELETE CASCADE,
    turn TEXT NOT NULL,
    quote TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    said_at REAL NOT NULL,
    project TEXT NOT NULL,
    host TEXT NOT NULL,
    session TEXT NOT NULL,
    ref TEXT NOT NULL,
    unattended INTEGER NOT NULL,
    UNIQUE (correction, turn)
);
INSERT INTO "sightings" VALUES('6eb2daa49a','f10bf52d0bc0c8b964ed','Always use pnpm in this repo, never npm.','dd818aea1ae18e519a2e',1730542415.0,'/srv/shop','claude-code','s1','#5',0);
INSERT INTO "sightings" VALUES('6eb2daa49a','72ba494c3f95a61de644','Always use pnpm in this repo, never npm.','dd818aea1ae18e519a2e',1730974418.0,'/srv/shop','codex','s2','#8',0);
INSERT INTO "sightings" VALUES('274e38f0d6','3eb85f7bf9573a85c300','앞으로 절대 커밋하지 마','b64fb0dd129fdd0baa3c',1730974422.0,'/srv/shop','codex','s2','#12',0);
INSERT INTO "sightings" VALUES('8333e3eb5a','1b5626d5ea8f883a85c7','앞으로 로그 메시지는 항상 영어로 써','712724386d20f34e182d',1731406416.0,'/srv/shop','pi','s3','#4',0);
INSERT INTO "sightings" VALUES('8668bc7c78','1702ff96a04db85226e8','don''t write code yet','7236d0a800de4f21d423',1731406420.0,'/srv/shop','pi','s3','#8',0);
INSERT INTO "sightings" VALUES('6610e6a989','c9816060c927f36321cd','Always run the linter before you finish.','42754c648458eb095877',1731838412.0,'/srv/shop','codex','s4','#2',1);
INSERT INTO "sightings" VALUES('a25a24ab84','','never force push','a4e08f5317e798603070',1732270412.0,'','','','',0);
INSERT INTO "sightings" VALUES('9c8db7e9da','','releases are mine','dd1ab71460706a6dbe79',1732270412.0,'','','','',0);
CREATE TABLE silences (project TEXT NOT NULL, since REAL NOT NULL, until REAL NOT NULL, UNIQUE (project, since, until));
INSERT INTO "silences" VALUES('',1732270412.0,1732270412.0);
CREATE TABLE stops (
    id TEXT NOT NULL UNIQUE,
    at REAL NOT NULL,
    project TEXT NOT NULL,
    host TEXT NOT NULL,
    session TEXT NOT NULL,
    correction TEXT NOT NULL REFERENCES corrections (id) ON DELETE CASCADE,
    outcome TEXT NOT NULL,
    subject TEXT NOT NULL
);
INSERT INTO "stops" VALUES('a6679bc367b72049',1732270413.0,'/srv/shop','claude-code','s5','a25a24ab84','denied','git push -f');
CREATE TABLE terms (
    project TEXT NOT NULL,
    term TEXT NOT NULL,
    correction TEXT NOT NULL REFERENCES corrections (id) ON DELETE CASCADE,
    weight REAL NOT NULL,
    PRIMARY KEY (project, term, correction)
) WITHOUT ROWID;
INSERT INTO "terms" VALUES('','#branches','a25a24ab84',0.51);
INSERT INTO "terms" VALUES('','#shipping','9c8db7e9da',0.51);
INSERT INTO "terms" VALUES('','=push','a25a24ab84',0.68);
INSERT INTO "terms" VALUES('','=release','9c8db7e9da',0.68);
INSERT INTO "terms" VALUES('','forc','a25a24ab84',0.85);
INSERT INTO "terms" VALUES('','min','9c8db7e9da',0.85);
INSERT INTO "terms" VALUES('/srv/shop','#checks','6610e6a989',0.51);
INSERT INTO "terms" VALUES('/srv/shop','#dependencies','6eb2daa49a',0.965);
INSERT INTO "terms" VALUES('/srv/shop','#logging','8333e3eb5a',0.716);
INSERT INTO "terms" VALUES('/srv/shop','#money','8333e3eb5a',0.42);
INSERT INTO "terms" VALUES('/srv/shop','#talk','8333e3eb5a',0.51);
INSERT INTO "terms" VALUES('/srv/shop','#testing','8333e3eb5a',0.36);
INSERT INTO "terms" VALUES('/srv/shop','#time','6eb2daa49a',0.42);
INSERT INTO "terms" VALUES('/srv/shop','=date','6eb2daa49a',0.56);
INSERT INTO "terms" VALUES('/srv/shop','=dependency','6eb2daa49a',0.56);
INSERT INTO "terms" VALUES('/srv/shop','=english','8333e3eb5a',0.68);
INSERT INTO "terms" VALUES('/srv/shop','=install','6eb2daa49a',0.48);
INSERT INTO "terms" VALUES('/srv/shop','=lint','6610e6a989',0.68);
INSERT INTO "terms" VALUES('/srv/shop','=log','8333e3eb5a',0.859);
INSERT INTO "terms" VALUES('/srv/shop','=npm','6eb2daa49a',0.834);
INSERT INTO "terms" VALUES('/srv/shop','=payment','8333e3eb5a',0.56);
INSERT INTO "terms" VALUES('/srv/shop','=pnpm','6eb2daa49a',0.68);
INSERT INTO "terms" VALUES('/srv/shop','=pytest','8333e3eb5a',0.48);
INSERT INTO "terms" VALUES('/srv/shop','add','6eb2daa49a',0.175);
INSERT INTO "terms" VALUES('/srv/shop','dayj','6eb2daa49a',0.6);
INSERT INTO "terms" VALUES('/srv/shop','finish','6610e6a989',0.85);
INSERT INTO "terms" VALUES('/srv/shop','repo','6eb2daa49a',0.213);
INSERT INTO "terms" VALUES('/srv/shop','run','6610e6a989',0.213);
INSERT INTO "terms" VALUES('/srv/shop','use','6eb2daa49a',0.213);
INSERT INTO "terms" VALUES('/srv/shop','메시','8333e3eb5a',0.807);
INSERT INTO "terms" VALUES('/srv/shop','추가','8333e3eb5a',0.175);
CREATE TABLE tombstones (
    id TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    project TEXT NOT NULL,
    forgotten_at REAL NOT NULL,
    for_good INTEGER NOT NULL,
    UNIQUE (fingerprint, project, id)
);
INSERT INTO "tombstones" VALUES('0163af1b78','3681840cc670a85a819a','',1732270412.0,1);
CREATE TABLE transcripts (
    path TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    line INTEGER NOT NULL
);
INSERT INTO "transcripts" VALUES('/srv/home/history/rollout-s1.jsonl',1551,1798190410700374426,5);
INSERT INTO "transcripts" VALUES('/srv/home/history/rollout-s2.jsonl',2501,1798190410700711637,13);
INSERT INTO "transcripts" VALUES('/srv/home/history/rollout-s3.jsonl',2211,1798190410701714153,10);
INSERT INTO "transcripts" VALUES('/srv/home/history/rollout-s4.jsonl',824,1798190410701981734,3);
CREATE TABLE turns (turn TEXT NOT NULL UNIQUE, forgotten INTEGER NOT NULL);
INSERT INTO "turns" VALUES('f10bf52d0bc0c8b964ed',0);
INSERT INTO "turns" VALUES('72ba494c3f95a61de644',0);
INSERT INTO "turns" VALUES('3eb85f7bf9573a85c300',0);
INSERT INTO "turns" VALUES('1b5626d5ea8f883a85c7',0);
INSERT INTO "turns" VALUES('97c4fb86a08121dd5127',0);
INSERT INTO "turns" VALUES('1702ff96a04db85226e8',0);
INSERT INTO "turns" VALUES('c9816060c927f36321cd',0);
CREATE INDEX corrections_by_rank ON corrections (project, kind, times, said_at, state, only_host, about_role);
CREATE INDEX corrections_by_fingerprint ON corrections (fingerprint);
CREATE INDEX sightings_by_fingerprint ON sightings (fingerprint);
CREATE INDEX terms_by_correction ON terms (correction);
CREATE INDEX tombstones_by_id ON tombstones (id);
CREATE INDEX guards_by_correction ON guards (correction);
CREATE INDEX guard_words_by_guard ON guard_words (guard);
CREATE INDEX stops_by_correction ON stops (correction);
COMMIT;
