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
INSERT INTO "corrections" VALUES('cf1d46842c','','standing','active','don''t use yarn','23e09cf52b5c63ddfe68','user','other','',0,0,'','',1,1.79870014537364673618e+09,1.79870014537364673618e+09,1.79870014537528920177e+09,1798700145.37529,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('8a339d4a2b','/srv/shop','forbidden','active','don''t use npm','94d7e3b5ffcb76f8bafb','user','other','',0,0,'','',1,1.7987001460208587646e+09,1.7987001460208587646e+09,1.7987001460231192112e+09,1798700148.40835,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('fd67593d06','/srv/shop','forbidden','active','never push to main','55f431eb1434333158e2','user','other','',0,0,'','',1,1.79870014626933383944e+09,1.79870014626933383944e+09,1.79870014627080225945e+09,1.79870014841638946531e+09,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('c867d30a7c','/srv/shop','forbidden','active','never force push','a4e08f5317e798603070','user','other','',0,0,'','',1,1.79870014793819165237e+09,1.79870014793819165237e+09,1.79870014793951368326e+09,1.79870014793951392166e+09,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('f25a7ac19f','/srv/shop','forbidden','active','Never say "sorry".','29d4e9f9f039c1b6ad83','user','other','',0,0,'','',1,1.79870014835633730892e+09,1.79870014835633730892e+09,1.79870014835643053053e+09,1.79870014835643076897e+09,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('e0e618df0e','/srv/shop','forbidden','active','"죄송"이라고 말하지 마.','04f8324e29d2f52c0e11','user','other','',0,0,'','',1,1.79870014836830353736e+09,1.79870014836830353736e+09,1.79870014837588310238e+09,1.79870014837588405604e+09,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('4e0381726d','/srv/shop','forbidden','active','don''t use yarn','23e09cf52b5c63ddfe68','user','other','',0,0,'','',1,1.79870014838755393031e+09,1.79870014838755393031e+09,1.79870014838764667513e+09,1.79870014838764691357e+09,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('217264d27e','/srv/shop','forbidden','active','never run pip or conda','cfd92ec36a6b9c34ef62','user','other','',0,0,'','',1,1.79870014842794346803e+09,1.79870014842794346803e+09,1.79870014842802810675e+09,1.79870014940159392356e+09,0.0,0.0,'','','','','','',0.0,'');
CREATE TABLE guard_words (
    word TEXT NOT NULL,
    guard INTEGER NOT NULL REFERENCES guards (number) ON DELETE CASCADE,
    PRIMARY KEY (word, guard)
) WITHOUT ROWID;
INSERT INTO "guard_words" VALUES('yarn',1);
INSERT INTO "guard_words" VALUES('push',4);
INSERT INTO "guard_words" VALUES('ANSWER',5);
INSERT INTO "guard_words" VALUES('ANSWER',6);
INSERT INTO "guard_words" VALUES('yarn',7);
INSERT INTO "guard_words" VALUES('npm',8);
INSERT INTO "guard_words" VALUES('push',9);
INSERT INTO "guard_words" VALUES('conda',10);
INSERT INTO "guard_words" VALUES('pip',10);
CREATE TABLE guards (
    number INTEGER PRIMARY KEY,
    correction TEXT NOT NULL REFERENCES corrections (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    spec TEXT NOT NULL
);
INSERT INTO "guards" VALUES(1,'cf1d46842c','command','{"cues": ["yarn", "install", "from", "without", "globally", "system", "wide", "global", "installs", "packages", "전역", "글로벌", "설치", "upgrad", "updat", "bump", "dependenc", "ies", "deps", "librar", "libs", "gems", "crates", "의존성", "패키지", "라이브러리", "디펜던시", "업그레이드", "업데이트", "올", "add", "introduc", "new", "pull", "추가", "run", "ning", "start", "launch", "execut", "apply", "spin", "restart", "dev", "elopment", "local", "servers", "개발", "로컬", "서버", "실행", "돌", "띄", "적용", "구동", "기동", "시작"], "kind": "command", "patterns": ["yarn"]}');
INSERT INTO "guards" VALUES(4,'c867d30a7c','command','{"cues": ["push", "git", "forced", "푸", "강제", "포스", "from", "without", "force", "rewrit", "history", "히스토리", "이력", "재작성", "바꾸", "고치", "변경", "다시", "delet", "remov", "drop", "ping", "wip", "prun", "destroy", "remote", "branch", "원격", "리모트", "브랜치", "삭제", "지", "날", "제거", "드", "creat", "mak", "open", "add", "cut", "ting", "new", "rais", "tags", "tag", "ging", "any", "releases", "versions", "태그", "만들", "생성", "거나", "올", "publish", "퍼블리"], "kind": "command", "patterns": ["git push --force|--force-with-lease"]}');
INSERT INTO "guards" VALUES(5,'f25a7ac19f','answer','{"kind": "answer", "label": "sorry", "patterns": ["(?i)(?<!\\w)sorry(?![A-Za-z0-9_])"]}');
INSERT INTO "guards" VALUES(6,'e0e618df0e','answer','{"kind": "answer", "label": "죄송", "patterns": ["(?i)죄송"]}');
INSERT INTO "guards" VALUES(7,'4e0381726d','command','{"cues": ["yarn", "install", "from", "without", "globally", "system", "wide", "global", "installs", "packages", "전역", "글로벌", "설치", "upgrad", "updat", "bump", "dependenc", "ies", "deps", "librar", "libs", "gems", "crates", "의존성", "패키지", "라이브러리", "디펜던시", "업그레이드", "업데이트", "올", "add", "introduc", "new", "pull", "추가", "run", "ning", "start", "launch", "execut", "apply", "spin", "restart", "dev", "elopment", "local", "servers", "개발", "로컬", "서버", "실행", "돌", "띄", "적용", "구동", "기동", "시작"], "kind": "command", "patterns": ["yarn"]}');
INSERT INTO "guards" VALUES(8,'8a339d4a2b','command','{"cues": ["npm", "install", "from", "without", "globally", "system", "wide", "global", "installs", "packages", "전역", "글로벌", "설치", "upgrad", "updat", "bump", "dependenc", "ies", "deps", "librar", "libs", "gems", "crates", "의존성", "패키지", "라이브러리", "디펜던시", "업그레이드", "업데이트", "올", "add", "introduc", "new", "pull", "추가", "run", "ning", "start", "launch", "execut", "apply", "spin", "restart", "dev", "elopment", "local", "servers", "개발", "로컬", "서버", "실행", "돌", "띄", "적용", "구동", "기동", "시작"], "kind": "command", "patterns": ["npm"]}');
INSERT INTO "guards" VALUES(9,'fd67593d06','command','{"cues": ["push", "git", "forced", "푸", "강제", "포스", "from", "without", "force", "rewrit", "history", "히스토리", "이력", "재작성", "바꾸", "고치", "변경", "다시", "delet", "remov", "drop", "ping", "wip", "prun", "destroy", "remote", "branch", "원격", "리모트", "브랜치", "삭제", "지", "날", "제거", "드", "creat", "mak", "open", "add", "cut", "ting", "new", "rais", "tags", "tag", "ging", "any", "releases", "versions", "태그", "만들", "생성", "거나", "올", "publish", "퍼블리"], "kind": "command", "patterns": ["git push @main"]}');
INSERT INTO "guards" VALUES(10,'217264d27e','command','{"cues": ["pip", "conda", "install", "from", "without", "globally", "system", "wide", "global", "installs", "packages", "전역", "글로벌", "설치", "upgrad", "updat", "bump", "dependenc", "ies", "deps", "librar", "libs", "gems", "crates", "의존성", "패키지", "라이브러리", "디펜던시", "업그레이드", "업데이트", "올", "add", "introduc", "new", "pull", "추가", "콘다"], "kind": "command", "patterns": ["pip", "conda"]}');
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
INSERT INTO "sightings" VALUES('cf1d46842c','','don''t use yarn','23e09cf52b5c63ddfe68',1.79870014537364673618e+09,'','','','',0);
INSERT INTO "sightings" VALUES('8a339d4a2b','','don''t use npm','94d7e3b5ffcb76f8bafb',1.7987001460208587646e+09,'/srv/shop','','','',0);
INSERT INTO "sightings" VALUES('fd67593d06','','never push to main','55f431eb1434333158e2',1.79870014626933383944e+09,'/srv/shop','','','',0);
INSERT INTO "sightings" VALUES('c867d30a7c','','never force push','a4e08f5317e798603070',1.79870014793819165237e+09,'/srv/shop','','','',0);
INSERT INTO "sightings" VALUES('f25a7ac19f','','Never say "sorry".','29d4e9f9f039c1b6ad83',1.79870014835633730892e+09,'/srv/shop','','','',0);
INSERT INTO "sightings" VALUES('e0e618df0e','','"죄송"이라고 말하지 마.','04f8324e29d2f52c0e11',1.79870014836830353736e+09,'/srv/shop','','','',0);
INSERT INTO "sightings" VALUES('4e0381726d','','don''t use yarn','23e09cf52b5c63ddfe68',1.79870014838755393031e+09,'/srv/shop','','','',0);
INSERT INTO "sightings" VALUES('217264d27e','','never run pip or conda','dbeee9bb763d401aba59',1.79870014842794346803e+09,'/srv/shop','','','',0);
CREATE TABLE silences (project TEXT NOT NULL, since REAL NOT NULL, until REAL NOT NULL, UNIQUE (project, since, until));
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
CREATE TABLE terms (
    project TEXT NOT NULL,
    term TEXT NOT NULL,
    correction TEXT NOT NULL REFERENCES corrections (id) ON DELETE CASCADE,
    weight REAL NOT NULL,
    PRIMARY KEY (project, term, correction)
) WITHOUT ROWID;
INSERT INTO "terms" VALUES('','#dependencies','cf1d46842c',0.51);
INSERT INTO "terms" VALUES('','=yarn','cf1d46842c',0.68);
INSERT INTO "terms" VALUES('','use','cf1d46842c',0.213);
INSERT INTO "terms" VALUES('/srv/shop','#branches','c867d30a7c',0.51);
INSERT INTO "terms" VALUES('/srv/shop','#branches','fd67593d06',0.85);
INSERT INTO "terms" VALUES('/srv/shop','#dependencies','217264d27e',0.85);
INSERT INTO "terms" VALUES('/srv/shop','#dependencies','4e0381726d',0.51);
INSERT INTO "terms" VALUES('/srv/shop','#dependencies','8a339d4a2b',0.51);
INSERT INTO "terms" VALUES('/srv/shop','=conda','217264d27e',0.68);
INSERT INTO "terms" VALUES('/srv/shop','=main','fd67593d06',0.68);
INSERT INTO "terms" VALUES('/srv/shop','=npm','8a339d4a2b',0.68);
INSERT INTO "terms" VALUES('/srv/shop','=pip','217264d27e',0.68);
INSERT INTO "terms" VALUES('/srv/shop','=push','c867d30a7c',0.68);
INSERT INTO "terms" VALUES('/srv/shop','=push','fd67593d06',0.68);
INSERT INTO "terms" VALUES('/srv/shop','=yarn','4e0381726d',0.68);
INSERT INTO "terms" VALUES('/srv/shop','forc','c867d30a7c',0.85);
INSERT INTO "terms" VALUES('/srv/shop','run','217264d27e',0.213);
INSERT INTO "terms" VALUES('/srv/shop','say','f25a7ac19f',0.213);
INSERT INTO "terms" VALUES('/srv/shop','sorr','f25a7ac19f',0.85);
INSERT INTO "terms" VALUES('/srv/shop','use','4e0381726d',0.213);
INSERT INTO "terms" VALUES('/srv/shop','use','8a339d4a2b',0.213);
INSERT INTO "terms" VALUES('/srv/shop','말하','e0e618df0e',0.807);
INSERT INTO "terms" VALUES('/srv/shop','죄송','e0e618df0e',0.85);
CREATE TABLE tombstones (
    id TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    project TEXT NOT NULL,
    forgotten_at REAL NOT NULL,
    for_good INTEGER NOT NULL,
    UNIQUE (fingerprint, project, id)
);
INSERT INTO "tombstones" VALUES('4b81d3bdfd','12dcceff66062d74c15c','/srv/shop',1.79870014886196565627e+09,1);
CREATE TABLE transcripts (
    path TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    line INTEGER NOT NULL
);
CREATE TABLE turns (turn TEXT NOT NULL UNIQUE, forgotten INTEGER NOT NULL);
CREATE INDEX corrections_by_rank ON corrections (project, kind, times, said_at, state, only_host, about_role);
CREATE INDEX corrections_by_fingerprint ON corrections (fingerprint);
CREATE INDEX sightings_by_fingerprint ON sightings (fingerprint);
CREATE INDEX terms_by_correction ON terms (correction);
CREATE INDEX tombstones_by_id ON tombstones (id);
CREATE INDEX guards_by_correction ON guards (correction);
CREATE INDEX guard_words_by_guard ON guard_words (guard);
CREATE INDEX stops_by_correction ON stops (correction);
COMMIT;
