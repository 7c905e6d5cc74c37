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
INSERT INTO "corrections" VALUES('ba7c16717f','/srv/shop','standing','active','Always use pnpm in this repo, never npm.','dd818aea1ae18e519a2e','detector','other','',0,0,'','',2,1730543868.0,1730975871.0,1732271865.0,1732271866.0,0.0,0.0,'claude-code','s1','#5','Add a date library','53adeb168e6621f7df7f','{"name": "Bash", "arguments": {"command": "npm install dayjs"}}',0.0,'');
INSERT INTO "corrections" VALUES('1b2fb78e52','/srv/shop','standing','retired','앞으로 절대 커밋하지 마','b64fb0dd129fdd0baa3c','detector','other','',0,0,'','',1,1730975875.0,1730975875.0,1732271866.0,1732271866.0,0.0,0.0,'codex','s2','#12','Always use pnpm in this repo, never npm.','a88accb6d48d8f1d9fb6','',1731407871.0,'이제 커밋해도 돼');
INSERT INTO "corrections" VALUES('74c90372c9','/srv/shop','standing','active','앞으로 로그 메시지는 항상 영어로 써','712724386d20f34e182d','detector','other','',0,0,'','',1,1731407869.0,1731407869.0,1732271866.0,1732271866.0,0.0,0.0,'pi','s3','#4','결제 로그 추가해줘','86ca724affa715d58e98','{"name": "bash", "arguments": {"command": "pytest"}}',0.0,'');
INSERT INTO "corrections" VALUES('3cb0662eee','/srv/shop','task','active','don''t write code yet','7236d0a800de4f21d423','detector','other','',0,0,'','',1,1731407873.0,1731407873.0,1732271866.0,1732271866.0,0.0,0.0,'pi','s3','#8','앞으로 로그 메시지는 항상 영어로 써','5b0e544f02b007bb67fd','',0.0,'');
INSERT INTO "corrections" VALUES('1f83dc045a','/srv/shop','candidate','active','Always run the linter before you finish.','42754c648458eb095877','detector','stopped','',0,0,'','',1,1731839865.0,1731839865.0,1732271866.0,1732271866.0,0.0,0.0,'codex','s4','#2','','','',0.0,'');
INSERT INTO "corrections" VALUES('a90d821ec9','','forbidden','active','never force push','a4e08f5317e798603070','user','other','',0,0,'','',1,1732271866.0,1732271866.0,1732271866.0,1732271866.0,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('21a2a67178','','forbidden','active','releases are mine','dd1ab71460706a6dbe79','user','other','',0,0,'','{"command": ["make release"]}',1,1732271866.0,1732271866.0,1732271866.0,1732271866.0,0.0,0.0,'','','','','','',0.0,'');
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
INSERT INTO "guards" VALUES(1,'ba7c16717f','command','{"alternative": "Always use pnpm in this repo", "cues": ["npm", "install", "from", "without", "globally", "system", "wide", "global", "installs", "packages", "전역", "글로벌", "설치", "upgrad", "updat", "bump", "dependenc", "ies", "deps", "librar", "libs", "gems", "crates", "의존성", "패키지", "라이브러리", "디펜던시", "업그레이드", "업데이트", "올", "add", "introduc", "new", "pull", "추가", "run", "ning", "start", "launch", "execut", "apply", "spin", "restart", "dev", "elopment", "local", "servers", "개발", "로컬", "서버", "실행", "돌", "띄", "적용", "구동", "기동", "시작"], "kind": "command", "patterns": ["npm"], "unless": ["pnpm"]}');
INSERT INTO "guards" VALUES(2,'a90d821ec9','command','{"cues": ["push", "git", "forced", "푸", "강제", "포스", "from", "without", "force", "rewrit", "history", "히스토리", "이력", "재작성", "바꾸", "고치", "변경", "다시", "delet", "remov", "drop", "ping", "wip", "prun", "destroy", "remote", "branch", "원격", "리모트", "브랜치", "삭제", "지", "날", "제거", "드", "creat", "mak", "open", "add", "cut", "ting", "new", "rais", "tags", "tag", "ging", "any", "releases", "versions", "태그", "만들", "생성", "거나", "올", "publish", "퍼블리"], "kind": "command", "patterns": ["git push --force|--force-with-lease"]}');
INSERT INTO "guards" VALUES(3,'21a2a67178','command','{"cues": ["release", "make", "creat", "mak", "open", "add", "cut", "ting", "new", "rais", "from", "without", "releases", "릴리", "만들", "생성", "거나", "올", "publish", "퍼블리"], "kind": "command", "patterns": ["make release"]}');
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
INSERT INTO "injections" VALUES('ceeda0b3d038c566',1732271866.0,'/srv/shop','claude-code','s5','pin',4,632,342);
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
INSERT INTO "last_run" VALUES('added','ba7c16717f','1419cf61cef8defd0dc6');
INSERT INTO "last_run" VALUES('repeated','ba7c16717f','a88accb6d48d8f1d9fb6');
INSERT INTO "last_run" VALUES('added','1b2fb78e52','ede94e88bec7530056b8');
INSERT INTO "last_run" VALUES('added','74c90372c9','5b0e544f02b007bb67fd');
INSERT INTO "last_run" VALUES('retired','1b2fb78e52','7bf4a6985087feb955d9');
INSERT INTO "last_run" VALUES('added','3cb0662eee','06f190111cd97252a2cd');
INSERT INTO "last_run" VALUES('added','1f83dc045a','f0d8befbcfa5cc481096');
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
INSERT INTO "sightings" VALUES('ba7c16717f','1419cf61cef8defd0dc6','Always use pnpm in this repo, never npm.','dd818aea1ae18e519a2e',1730543868.0,'/srv/shop','claude-code','s1','#5',0);
INSERT INTO "sightings" VALUES('ba7c16717f','a88accb6d48d8f1d9fb6','Always use pnpm in this repo, never npm.','dd818aea1ae18e519a2e',1730975871.0,'/srv/shop','codex','s2','#8',0);
INSERT INTO "sightings" VALUES('1b2fb78e52','ede94e88bec7530056b8','앞으로 절대 커밋하지 마','b64fb0dd129fdd0baa3c',1730975875.0,'/srv/shop','codex','s2','#12',0);
INSERT INTO "sightings" VALUES('74c90372c9','5b0e544f02b007bb67fd','앞으로 로그 메시지는 항상 영어로 써','712724386d20f34e182d',1731407869.0,'/srv/shop','pi','s3','#4',0);
INSERT INTO "sightings" VALUES('3cb0662eee','06f190111cd97252a2cd','don''t write code yet','7236d0a800de4f21d423',1731407873.0,'/srv/shop','pi','s3','#8',0);
INSERT INTO "sightings" VALUES('1f83dc045a','f0d8befbcfa5cc481096','Always run the linter before you finish.','42754c648458eb095877',1731839865.0,'/srv/shop','codex','s4','#2',1);
INSERT INTO "sightings" VALUES('a90d821ec9','','never force push','a4e08f5317e798603070',1732271866.0,'','','','',0);
INSERT INTO "sightings" VALUES('21a2a67178','','releases are mine','dd1ab71460706a6dbe79',1732271866.0,'','','','',0);
CREATE TABLE silences (project TEXT NOT NULL, since REAL NOT NULL, until REAL NOT NULL, UNIQUE (project, since, until));
INSERT INTO "silences" VALUES('',1732271866.0,1732271866.0);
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
INSERT INTO "stops" VALUES('8e7ec9596cdf3dbd',1732271866.0,'/srv/shop','claude-code','s5','a90d821ec9','denied','git push -f');
CREATE TABLE terms (
    project TEXT NOT NULL,
    term TEXT NOT NULL,
    correction TEXT NOT NULL REFERENCES corrections (id) ON DELETE CASCADE,
    weight REAL NOT NULL,
    PRIMARY KEY (project, term, correction)
) WITHOUT ROWID;
INSERT INTO "terms" VALUES('','#branches','a90d821ec9',0.51);
INSERT INTO "terms" VALUES('','#shipping','21a2a67178',0.51);
INSERT INTO "terms" VALUES('','=push','a90d821ec9',0.68);
INSERT INTO "terms" VALUES('','=release','21a2a67178',0.68);
INSERT INTO "terms" VALUES('','forc','a90d821ec9',0.85);
INSERT INTO "terms" VALUES('','min','21a2a67178',0.85);
INSERT INTO "terms" VALUES('/srv/shop','#checks','1f83dc045a',0.51);
INSERT INTO "terms" VALUES('/srv/shop','#dependencies','ba7c16717f',0.974);
INSERT INTO "terms" VALUES('/srv/shop','#logging','74c90372c9',0.716);
INSERT INTO "terms" VALUES('/srv/shop','#money','74c90372c9',0.42);
INSERT INTO "terms" VALUES('/srv/shop','#talk','74c90372c9',0.51);
INSERT INTO "terms" VALUES('/srv/shop','#testing','74c90372c9',0.42);
INSERT INTO "terms" VALUES('/srv/shop','#time','ba7c16717f',0.42);
INSERT INTO "terms" VALUES('/srv/shop','=date','ba7c16717f',0.56);
INSERT INTO "terms" VALUES('/srv/shop','=dependency','ba7c16717f',0.56);
INSERT INTO "terms" VALUES('/srv/shop','=english','74c90372c9',0.68);
INSERT INTO "terms" VALUES('/srv/shop','=install','ba7c16717f',0.56);
INSERT INTO "terms" VALUES('/srv/shop','=lint','1f83dc045a',0.68);
INSERT INTO "terms" VALUES('/srv/shop','=log','74c90372c9',0.859);
INSERT INTO "terms" VALUES('/srv/shop','=npm','ba7c16717f',0.859);
INSERT INTO "terms" VALUES('/srv/shop','=payment','74c90372c9',0.56);
INSERT INTO "terms" VALUES('/srv/shop','=pnpm','ba7c16717f',0.68);
INSERT INTO "terms" VALUES('/srv/shop','=pytest','74c90372c9',0.56);
INSERT INTO "terms" VALUES('/srv/shop','add','ba7c16717f',0.175);
INSERT INTO "terms" VALUES('/srv/shop','dayj','ba7c16717f',0.7);
INSERT INTO "terms" VALUES('/srv/shop','finish','1f83dc045a',0.85);
INSERT INTO "terms" VALUES('/srv/shop','repo','ba7c16717f',0.213);
INSERT INTO "terms" VALUES('/srv/shop','run','1f83dc045a',0.213);
INSERT INTO "terms" VALUES('/srv/shop','use','ba7c16717f',0.213);
INSERT INTO "terms" VALUES('/srv/shop','메시','74c90372c9',0.807);
INSERT INTO "terms" VALUES('/srv/shop','추가','74c90372c9',0.175);
CREATE TABLE tombstones (
    id TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    project TEXT NOT NULL,
    forgotten_at REAL NOT NULL,
    for_good INTEGER NOT NULL,
    UNIQUE (fingerprint, project, id)
);
INSERT INTO "tombstones" VALUES('657308eba2','3681840cc670a85a819a','',1732271866.0,1);
CREATE TABLE transcripts (
    path TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    line INTEGER NOT NULL
);
INSERT INTO "transcripts" VALUES('/srv/home/history/rollout-s1.jsonl',1551,1798191863672409358,5);
INSERT INTO "transcripts" VALUES('/srv/home/history/rollout-s2.jsonl',2501,1798191863675073211,13);
INSERT INTO "transcripts" VALUES('/srv/home/history/rollout-s3.jsonl',2211,1798191863677451856,10);
INSERT INTO "transcripts" VALUES('/srv/home/history/rollout-s4.jsonl',824,1798191863677722303,3);
CREATE TABLE turns (turn TEXT NOT NULL UNIQUE, forgotten INTEGER NOT NULL);
INSERT INTO "turns" VALUES('1419cf61cef8defd0dc6',0);
INSERT INTO "turns" VALUES('a88accb6d48d8f1d9fb6',0);
INSERT INTO "turns" VALUES('ede94e88bec7530056b8',0);
INSERT INTO "turns" VALUES('5b0e544f02b007bb67fd',0);
INSERT INTO "turns" VALUES('7bf4a6985087feb955d9',0);
INSERT INTO "turns" VALUES('06f190111cd97252a2cd',0);
INSERT INTO "turns" VALUES('f0d8befbcfa5cc481096',0);
CREATE INDEX corrections_by_rank ON corrections (project, kind, times, said_at, state, only_host, about_role);
CREATE INDEX corrections_by_fingerprint ON corrections (fingerprint);
CREATE INDEX sightings_by_fingerprint ON sightings (fingerprint);
CREATE INDEX terms_by_correction ON terms (correction);
CREATE INDEX tombstones_by_id ON tombstones (id);
CREATE INDEX guards_by_correction ON guards (correction);
CREATE INDEX guard_words_by_guard ON guard_words (guard);
CREATE INDEX stops_by_correction ON stops (correction);
COMMIT;
