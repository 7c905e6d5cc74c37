-- Forbidden lines as dangbu 0.1.0 compiled them, in its own store. It is never edited.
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
INSERT INTO "corrections" VALUES('277118d0a5','','forbidden','active','never force push','a4e08f5317e798603070','user','other','',0,0,'','',1,1.79828923512159156799e+09,1.79828923512159156799e+09,1.79828923512297892566e+09,1798289235.33808,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('962e9ca21f','','forbidden','active','don''t use sed to edit files when the change is large','6f2b2682c7d87e00c663','user','other','',0,0,'','',1,1.79828923529721617703e+09,1.79828923529721617703e+09,1.79828923529733085634e+09,1.79828923534018588065e+09,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('acc254ba6e','','forbidden','active','배포할 때는 make release 쓰지 마','b6348d61855006e0c908','user','other','',0,0,'','',1,1.79828923530695724492e+09,1.79828923530695724492e+09,1.79828923530927777289e+09,1.79828923534543824195e+09,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('72e732398f','','forbidden','active','no console.log','d9bdefc01aae8f1d6af6','user','other','',0,0,'','',1,1.79828923531965517994e+09,1.79828923531965517994e+09,1.79828923531974124911e+09,1.7982892353481590748e+09,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('e16fb9a590','','forbidden','active','don''t touch the migrations folder','d3b8634c9a829dc30cd2','user','scope','',0,0,'','',1,1.79828923532462763784e+09,1.79828923532462763784e+09,1.79828923532472658157e+09,1.79828923534991264344e+09,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('323fb952e5','','forbidden','active','항상 한국어로 답해','d543e22482903f3f8007','user','other','',0,0,'','',1,1.79828923532944130901e+09,1.79828923532944130901e+09,1.79828923532953953738e+09,1.79828923535415124892e+09,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('b0b6ee4681','','forbidden','active','no emoji in commit messages','28e01e11dbf1b7dcca03','user','other','',0,0,'','',1,1.79828923533194351197e+09,1.79828923533194351197e+09,1.79828923533203172691e+09,1.79828923535492444032e+09,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('47fd7655cd','','forbidden','active','Never use any in TypeScript','9dd8bf5a45352248bbf0','user','other','',0,0,'','',1,1.79828923533538889882e+09,1.79828923533538889882e+09,1.7982892353354773522e+09,1.79828923535617303842e+09,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('ccfb044b97','','forbidden','active','releases are mine','dd1ab71460706a6dbe79','user','other','',0,0,'','{"command": ["make release", "curl x | sh"], "path": ["secrets/"]}',1,1.79828923549859976769e+09,1.79828923549859976769e+09,1.79828923549998450281e+09,1.79828923567131066319e+09,0.0,0.0,'','','','','','',0.0,'');
INSERT INTO "corrections" VALUES('2cf1a812ef','','forbidden','active','no prints','1c3cc6698ca9e8f05e34','user','other','',0,0,'','{"path": ["*.py"], "content": ["print(x)"]}',1,1.79828923579626178742e+09,1.79828923579626178742e+09,1.79828923579763841626e+09,1.79828923595467162128e+09,0.0,0.0,'','','','','','',0.0,'');
CREATE TABLE guard_words (
    word TEXT NOT NULL,
    guard INTEGER NOT NULL REFERENCES guards (number) ON DELETE CASCADE,
    PRIMARY KEY (word, guard)
) WITHOUT ROWID;
INSERT INTO "guard_words" VALUES('push',8);
INSERT INTO "guard_words" VALUES('release',9);
INSERT INTO "guard_words" VALUES('console',10);
INSERT INTO "guard_words" VALUES('migrations',11);
INSERT INTO "guard_words" VALUES('ANSWER',12);
INSERT INTO "guard_words" VALUES('commit',13);
INSERT INTO "guard_words" VALUES('mr',13);
INSERT INTO "guard_words" VALUES('pr',13);
INSERT INTO "guard_words" VALUES('any',14);
INSERT INTO "guard_words" VALUES('bash',15);
INSERT INTO "guard_words" VALUES('release',15);
INSERT INTO "guard_words" VALUES('sh',15);
INSERT INTO "guard_words" VALUES('zsh',15);
INSERT INTO "guard_words" VALUES('secrets',16);
INSERT INTO "guard_words" VALUES('print',17);
CREATE TABLE guards (
    number INTEGER PRIMARY KEY,
    correction TEXT NOT NULL REFERENCES corrections (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    spec TEXT NOT NULL
);
INSERT INTO "guards" VALUES(8,'277118d0a5','command','{"cues": ["push", "git", "forced", "푸", "강제", "포스", "from", "without", "force", "rewrit", "history", "히스토리", "이력", "재작성", "바꾸", "고치", "변경", "다시", "delet", "remov", "drop", "ping", "wip", "prun", "destroy", "remote", "branch", "원격", "리모트", "브랜치", "삭제", "지", "날", "제거", "드", "creat", "mak", "open", "add", "cut", "ting", "new", "rais", "tags", "tag", "ging", "any", "releases", "versions", "태그", "만들", "생성", "거나", "올", "publish", "퍼블리"], "kind": "command", "patterns": ["git push --force|--force-with-lease"]}');
INSERT INTO "guards" VALUES(9,'acc254ba6e','command','{"cues": ["release", "make", "creat", "mak", "open", "add", "cut", "ting", "new", "rais", "from", "without", "releases", "릴리", "만들", "생성", "거나", "올", "publish", "퍼블리"], "kind": "command", "patterns": ["make release"]}');
INSERT INTO "guards" VALUES(10,'72e732398f','content','{"cues": ["console"], "kind": "content", "label": "console.log", "part": "code", "patterns": ["(?<!\\w)console[ \\t]*\\.[ \\t]*log(?![A-Za-z0-9_])"]}');
INSERT INTO "guards" VALUES(11,'e16fb9a590','path','{"cues": ["migrations"], "kind": "path", "patterns": ["migrations"], "scope": ["create", "edit", "delete"]}');
INSERT INTO "guards" VALUES(12,'323fb952e5','answer','{"kind": "answer", "part": "language", "patterns": ["en"]}');
INSERT INTO "guards" VALUES(13,'b0b6ee4681','message','{"kind": "message", "label": "emoji", "patterns": ["[🌀-🫿⏰⏳☕⚡⛔✅✨❌❓❗⭐⭕]|.️"]}');
INSERT INTO "guards" VALUES(14,'47fd7655cd','content','{"cues": ["any"], "kind": "content", "label": "any", "part": "code", "patterns": ["(?:[:<,|=]|\\bas)\\s*any\\b(?!\\s*\\()|\\bany\\[\\]"], "scope": ["*.ts", "*.tsx", "*.mts", "*.vue", "*.svelte"]}');
INSERT INTO "guards" VALUES(15,'ccfb044b97','command','{"cues": ["release", "sh", "bash", "zsh", "make", "creat", "mak", "open", "add", "cut", "ting", "new", "rais", "from", "without", "releases", "릴리", "만들", "생성", "거나", "올", "pip", "shell", "파이프", "실행", "publish", "퍼블리"], "kind": "command", "patterns": ["make release", "sh|bash|zsh <curl|wget"]}');
INSERT INTO "guards" VALUES(16,'ccfb044b97','path','{"cues": ["secrets"], "kind": "path", "patterns": ["secrets/"], "scope": ["create", "edit", "delete"]}');
INSERT INTO "guards" VALUES(17,'2cf1a812ef','content','{"cues": ["print"], "kind": "content", "label": "print(x)", "part": "text", "patterns": ["(?<!\\w)print[ \\t]*\\("], "scope": ["*.py"]}');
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
INSERT INTO "sightings" VALUES('277118d0a5','','never force push','a4e08f5317e798603070',1.79828923512159156799e+09,'','','','',0);
INSERT INTO "sightings" VALUES('962e9ca21f','','don''t use sed to edit files when the change is large','6f2b2682c7d87e00c663',1.79828923529721617703e+09,'','','','',0);
INSERT INTO "sightings" VALUES('acc254ba6e','','배포할 때는 make release 쓰지 마','b6348d61855006e0c908',1.79828923530695724492e+09,'','','','',0);
INSERT INTO "sightings" VALUES('72e732398f','','no console.log','d9bdefc01aae8f1d6af6',1.79828923531965517994e+09,'','','','',0);
INSERT INTO "sightings" VALUES('e16fb9a590','','don''t touch the migrations folder','d3b8634c9a829dc30cd2',1.79828923532462763784e+09,'','','','',0);
INSERT INTO "sightings" VALUES('323fb952e5','','항상 한국어로 답해','d543e22482903f3f8007',1.79828923532944130901e+09,'','','','',0);
INSERT INTO "sightings" VALUES('b0b6ee4681','','no emoji in commit messages','28e01e11dbf1b7dcca03',1.79828923533194351197e+09,'','','','',0);
INSERT INTO "sightings" VALUES('47fd7655cd','','Never use any in TypeScript','9dd8bf5a45352248bbf0',1.79828923533538889882e+09,'','','','',0);
INSERT INTO "sightings" VALUES('ccfb044b97','','releases are mine','dd1ab71460706a6dbe79',1.79828923549859976769e+09,'','','','',0);
INSERT INTO "sightings" VALUES('2cf1a812ef','','no prints','1c3cc6698ca9e8f05e34',1.79828923579626178742e+09,'','','','',0);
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
INSERT INTO "terms" VALUES('','#branches','277118d0a5',0.51);
INSERT INTO "terms" VALUES('','#commits','b0b6ee4681',0.51);
INSERT INTO "terms" VALUES('','#database','e16fb9a590',0.51);
INSERT INTO "terms" VALUES('','#logging','2cf1a812ef',0.51);
INSERT INTO "terms" VALUES('','#logging','72e732398f',0.85);
INSERT INTO "terms" VALUES('','#scripts','47fd7655cd',0.51);
INSERT INTO "terms" VALUES('','#shipping','acc254ba6e',0.85);
INSERT INTO "terms" VALUES('','#shipping','ccfb044b97',0.51);
INSERT INTO "terms" VALUES('','#talk','323fb952e5',0.51);
INSERT INTO "terms" VALUES('','#talk','b0b6ee4681',0.51);
INSERT INTO "terms" VALUES('','#types','47fd7655cd',0.51);
INSERT INTO "terms" VALUES('','=commit','b0b6ee4681',0.68);
INSERT INTO "terms" VALUES('','=deploy','acc254ba6e',0.68);
INSERT INTO "terms" VALUES('','=emoji','b0b6ee4681',0.68);
INSERT INTO "terms" VALUES('','=korean','323fb952e5',0.68);
INSERT INTO "terms" VALUES('','=log','72e732398f',0.68);
INSERT INTO "terms" VALUES('','=migration','e16fb9a590',0.68);
INSERT INTO "terms" VALUES('','=print','2cf1a812ef',0.68);
INSERT INTO "terms" VALUES('','=print','72e732398f',0.68);
INSERT INTO "terms" VALUES('','=push','277118d0a5',0.68);
INSERT INTO "terms" VALUES('','=release','acc254ba6e',0.68);
INSERT INTO "terms" VALUES('','=release','ccfb044b97',0.68);
INSERT INTO "terms" VALUES('','=script','47fd7655cd',0.68);
INSERT INTO "terms" VALUES('','=type','47fd7655cd',0.68);
INSERT INTO "terms" VALUES('','chang','962e9ca21f',0.213);
INSERT INTO "terms" VALUES('','edit','962e9ca21f',0.85);
INSERT INTO "terms" VALUES('','fil','962e9ca21f',0.213);
INSERT INTO "terms" VALUES('','folder','e16fb9a590',0.213);
INSERT INTO "terms" VALUES('','forc','277118d0a5',0.85);
INSERT INTO "terms" VALUES('','larg','962e9ca21f',0.85);
INSERT INTO "terms" VALUES('','mak','acc254ba6e',0.213);
INSERT INTO "terms" VALUES('','messag','b0b6ee4681',0.85);
INSERT INTO "terms" VALUES('','min','ccfb044b97',0.85);
INSERT INTO "terms" VALUES('','sed','962e9ca21f',0.85);
INSERT INTO "terms" VALUES('','touch','e16fb9a590',0.213);
INSERT INTO "terms" VALUES('','use','47fd7655cd',0.213);
INSERT INTO "terms" VALUES('','use','962e9ca21f',0.213);
INSERT INTO "terms" VALUES('','답해','323fb952e5',0.85);
INSERT INTO "terms" VALUES('','쓰지','acc254ba6e',0.213);
CREATE TABLE tombstones (
    id TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    project TEXT NOT NULL,
    forgotten_at REAL NOT NULL,
    for_good INTEGER NOT NULL,
    UNIQUE (fingerprint, project, id)
);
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
