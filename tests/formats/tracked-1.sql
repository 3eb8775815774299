-- Tables tracked in format 1. Later versions must read them as tracked, so never edit this file.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE keyed(x INTEGER, y INTEGER, cost REAL, PRIMARY KEY (x, y)) WITHOUT ROWID;
INSERT INTO keyed VALUES(0,0,1.0);
INSERT INTO keyed VALUES(1,0,1.0);
INSERT INTO keyed VALUES(2,0,1.0);
INSERT INTO keyed VALUES(3,0,2.0);
INSERT INTO keyed VALUES(4,0,1.0);
CREATE TABLE imported(x TEXT, y TEXT, cost TEXT);
INSERT INTO imported VALUES('0','0','1.0');
INSERT INTO imported VALUES('1','0','1.0');
INSERT INTO imported VALUES('2','0','1.0');
INSERT INTO imported VALUES('3','0','2');
INSERT INTO imported VALUES('4','0','1.0');
CREATE TABLE guarded(x INT, y INT, cost, name COLLATE NOCASE UNIQUE, kind NOT NULL DEFAULT 0, code AS (name || kind));
INSERT INTO guarded VALUES(0,0,1.0,NULL,0);
INSERT INTO guarded VALUES(1,0,1.0,NULL,0);
INSERT INTO guarded VALUES(2,0,1.0,NULL,0);
INSERT INTO guarded VALUES(3,0,2,NULL,0);
INSERT INTO guarded VALUES(4,0,1.0,NULL,0);
CREATE TABLE IF NOT EXISTS "astar_log_keyed"(seq INTEGER PRIMARY KEY, token, x, y, done);
INSERT INTO astar_log_keyed VALUES(0,1,'x','y',NULL);
INSERT INTO astar_log_keyed VALUES(1,-2650945114833396604,NULL,NULL,1);
INSERT INTO astar_log_keyed VALUES(2,4991272806163861617,3,0,0);
INSERT INTO astar_log_keyed VALUES(3,-7891582255071093185,3,0,1);
CREATE TABLE IF NOT EXISTS "astar_log_imported"(seq INTEGER PRIMARY KEY, token, x, y, done);
INSERT INTO astar_log_imported VALUES(0,1,'x','y',NULL);
INSERT INTO astar_log_imported VALUES(1,-4939276675636508897,NULL,NULL,1);
INSERT INTO astar_log_imported VALUES(2,-5810531823083493709,'3','0',0);
INSERT INTO astar_log_imported VALUES(3,1483159589604437646,'3','0',1);
CREATE TABLE IF NOT EXISTS "astar_log_guarded"(seq INTEGER PRIMARY KEY, token, x, y, done);
INSERT INTO astar_log_guarded VALUES(0,1,'x','y',NULL);
INSERT INTO astar_log_guarded VALUES(1,3832782978023987795,NULL,NULL,1);
INSERT INTO astar_log_guarded VALUES(2,-5542996893717122958,3,0,0);
INSERT INTO astar_log_guarded VALUES(3,-4583550669276376848,3,0,1);
CREATE UNIQUE INDEX guarded_code ON guarded(code) WHERE kind > 0;
CREATE TRIGGER "astar_log_keyed_before_insert" BEFORE INSERT ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, done) SELECT random(), new."x", new."y", 0;
END;
CREATE TRIGGER "astar_log_keyed_after_insert" AFTER INSERT ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, done) SELECT random(), new."x", new."y", 1;
END;
CREATE TRIGGER "astar_log_keyed_before_update" BEFORE UPDATE ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, done) SELECT random(), old."x", old."y", 0;
  INSERT INTO "astar_log_keyed"(token, x, y, done) SELECT random(), new."x", new."y", 0 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y";
END;
CREATE TRIGGER "astar_log_keyed_after_update" AFTER UPDATE ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, done) SELECT random(), old."x", old."y", 1;
  INSERT INTO "astar_log_keyed"(token, x, y, done) SELECT random(), new."x", new."y", 1 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y";
END;
CREATE TRIGGER "astar_log_keyed_before_delete" BEFORE DELETE ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, done) SELECT random(), old."x", old."y", 0;
END;
CREATE TRIGGER "astar_log_keyed_after_delete" AFTER DELETE ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, done) SELECT random(), old."x", old."y", 1;
END;
CREATE TRIGGER "astar_log_keyed_prune" AFTER INSERT ON "astar_log_keyed" WHEN new.seq % 1024 = 0 BEGIN
  DELETE FROM "astar_log_keyed" WHERE seq BETWEEN 1 AND new.seq - 65536;
END;
CREATE TRIGGER "astar_log_keyed_altered" AFTER UPDATE ON "astar_log_keyed" WHEN old.seq > 0 BEGIN
  DELETE FROM "astar_log_keyed" WHERE seq = 0;
END;
CREATE TRIGGER "astar_log_keyed_cut" AFTER DELETE ON "astar_log_keyed"
WHEN old.seq > (SELECT max(seq) FROM "astar_log_keyed") - 65536 BEGIN
  DELETE FROM "astar_log_keyed" WHERE seq = 0;
END;
CREATE TRIGGER "astar_log_imported_before_insert" BEFORE INSERT ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, done) SELECT random(), t."x", t."y", 0 FROM "imported" AS t WHERE t.rowid = new.rowid;
  INSERT INTO "astar_log_imported"(token, x, y, done) SELECT random(), new."x", new."y", 0;
END;
CREATE TRIGGER "astar_log_imported_after_insert" AFTER INSERT ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, done) SELECT random(), new."x", new."y", 1;
END;
CREATE TRIGGER "astar_log_imported_before_update" BEFORE UPDATE ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, done) SELECT random(), t."x", t."y", 0 FROM "imported" AS t WHERE (t."x", t."y") IS NOT (old."x", old."y") AND t.rowid = new.rowid;
  INSERT INTO "astar_log_imported"(token, x, y, done) SELECT random(), old."x", old."y", 0;
  INSERT INTO "astar_log_imported"(token, x, y, done) SELECT random(), new."x", new."y", 0 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y";
END;
CREATE TRIGGER "astar_log_imported_after_update" AFTER UPDATE ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, done) SELECT random(), old."x", old."y", 1;
  INSERT INTO "astar_log_imported"(token, x, y, done) SELECT random(), new."x", new."y", 1 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y";
END;
CREATE TRIGGER "astar_log_imported_before_delete" BEFORE DELETE ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, done) SELECT random(), old."x", old."y", 0;
END;
CREATE TRIGGER "astar_log_imported_after_delete" AFTER DELETE ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, done) SELECT random(), old."x", old."y", 1;
END;
CREATE TRIGGER "astar_log_imported_prune" AFTER INSERT ON "astar_log_imported" WHEN new.seq % 1024 = 0 BEGIN
  DELETE FROM "astar_log_imported" WHERE seq BETWEEN 1 AND new.seq - 65536;
END;
CREATE TRIGGER "astar_log_imported_altered" AFTER UPDATE ON "astar_log_imported" WHEN old.seq > 0 BEGIN
  DELETE FROM "astar_log_imported" WHERE seq = 0;
END;
CREATE TRIGGER "astar_log_imported_cut" AFTER DELETE ON "astar_log_imported"
WHEN old.seq > (SELECT max(seq) FROM "astar_log_imported") - 65536 BEGIN
  DELETE FROM "astar_log_imported" WHERE seq = 0;
END;
CREATE INDEX "astar_index_imported" ON "imported"(CAST("x" AS NUMERIC), CAST("y" AS NUMERIC));
CREATE TRIGGER "astar_log_guarded_before_insert" BEFORE INSERT ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), t."x", t."y", 0 FROM "guarded" AS t WHERE t.rowid = new.rowid;
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), t."x", t."y", 0 FROM (SELECT * FROM "guarded" WHERE kind > 0
  ) AS t WHERE t."code" = new."code" COLLATE "BINARY";
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), t."x", t."y", 0 FROM "guarded" AS t WHERE t."name" = new."name" COLLATE "NOCASE";
  INSERT INTO "astar_log_guarded"(token, done) SELECT random(), 0 WHERE new."kind" IS NULL;
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), new."x", new."y", 0;
END;
CREATE TRIGGER "astar_log_guarded_after_insert" AFTER INSERT ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), new."x", new."y", 1;
END;
CREATE TRIGGER "astar_log_guarded_before_update" BEFORE UPDATE ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), t."x", t."y", 0 FROM "guarded" AS t WHERE (t."x", t."y") IS NOT (old."x", old."y") AND t.rowid = new.rowid;
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), t."x", t."y", 0 FROM (SELECT * FROM "guarded" WHERE kind > 0
  ) AS t WHERE (t."x", t."y") IS NOT (old."x", old."y") AND t."code" = new."code" COLLATE "BINARY";
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), t."x", t."y", 0 FROM "guarded" AS t WHERE (t."x", t."y") IS NOT (old."x", old."y") AND t."name" = new."name" COLLATE "NOCASE";
  SELECT new."x" WHERE 0;
  SELECT new."y" WHERE 0;
  SELECT new."cost" WHERE 0;
  SELECT new."name" WHERE 0;
  SELECT new."kind" WHERE 0;
  INSERT INTO "astar_log_guarded"(token, done) SELECT random(), 0 WHERE new."kind" IS NULL;
  SELECT new."code" WHERE 0;
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), old."x", old."y", 0;
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), new."x", new."y", 0 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y";
END;
CREATE TRIGGER "astar_log_guarded_after_update" AFTER UPDATE ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), old."x", old."y", 1;
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), new."x", new."y", 1 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y";
END;
CREATE TRIGGER "astar_log_guarded_before_delete" BEFORE DELETE ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), old."x", old."y", 0;
END;
CREATE TRIGGER "astar_log_guarded_after_delete" AFTER DELETE ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, done) SELECT random(), old."x", old."y", 1;
END;
CREATE TRIGGER "astar_log_guarded_prune" AFTER INSERT ON "astar_log_guarded" WHEN new.seq % 1024 = 0 BEGIN
  DELETE FROM "astar_log_guarded" WHERE seq BETWEEN 1 AND new.seq - 65536;
END;
CREATE TRIGGER "astar_log_guarded_altered" AFTER UPDATE ON "astar_log_guarded" WHEN old.seq > 0 BEGIN
  DELETE FROM "astar_log_guarded" WHERE seq = 0;
END;
CREATE TRIGGER "astar_log_guarded_cut" AFTER DELETE ON "astar_log_guarded"
WHEN old.seq > (SELECT max(seq) FROM "astar_log_guarded") - 65536 BEGIN
  DELETE FROM "astar_log_guarded" WHERE seq = 0;
END;
CREATE INDEX "astar_index_guarded" ON "guarded"("x", "y");
COMMIT;
