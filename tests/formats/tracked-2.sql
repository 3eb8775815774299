-- Tables tracked in format 2. Later versions must read them as tracked, so never edit this file.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE keyed(x INTEGER, y INTEGER, z INTEGER, cost REAL, PRIMARY KEY (z, x, y)) WITHOUT ROWID;
INSERT INTO keyed VALUES(0,0,0,1.0);
INSERT INTO keyed VALUES(1,0,0,1.0);
INSERT INTO keyed VALUES(0,0,1,1.0);
INSERT INTO keyed VALUES(1,0,1,2.0);
CREATE TABLE imported(x TEXT, y TEXT, z TEXT, cost TEXT);
INSERT INTO imported VALUES('0','0','0','1.0');
INSERT INTO imported VALUES('1','0','0','1.0');
INSERT INTO imported VALUES('0','0','1','1.0');
INSERT INTO imported VALUES('1','0','1','2');
CREATE TABLE guarded(x INT, y INT, z INT, cost, name COLLATE NOCASE UNIQUE, kind NOT NULL DEFAULT 0, code AS (name || kind));
INSERT INTO guarded VALUES(0,0,0,1.0,NULL,0);
INSERT INTO guarded VALUES(1,0,0,1.0,NULL,0);
INSERT INTO guarded VALUES(0,0,1,1.0,NULL,0);
INSERT INTO guarded VALUES(1,0,1,2,NULL,0);
CREATE TABLE IF NOT EXISTS "astar_log_keyed"(seq INTEGER PRIMARY KEY, token, x, y, z, done);
INSERT INTO astar_log_keyed VALUES(0,2,'x','y','z',NULL);
INSERT INTO astar_log_keyed VALUES(1,-4473827775415034306,NULL,NULL,NULL,1);
INSERT INTO astar_log_keyed VALUES(2,-8229414155049899432,1,0,1,0);
INSERT INTO astar_log_keyed VALUES(3,4119327583507069239,1,0,1,1);
CREATE TABLE IF NOT EXISTS "astar_log_imported"(seq INTEGER PRIMARY KEY, token, x, y, z, done);
INSERT INTO astar_log_imported VALUES(0,2,'x','y','z',NULL);
INSERT INTO astar_log_imported VALUES(1,-8869487679194287464,NULL,NULL,NULL,1);
INSERT INTO astar_log_imported VALUES(2,4516205587190485775,'1','0','1',0);
INSERT INTO astar_log_imported VALUES(3,-8060423944659775955,'1','0','1',1);
CREATE TABLE IF NOT EXISTS "astar_log_guarded"(seq INTEGER PRIMARY KEY, token, x, y, z, done);
INSERT INTO astar_log_guarded VALUES(0,2,'x','y','z',NULL);
INSERT INTO astar_log_guarded VALUES(1,-7491662577298881291,NULL,NULL,NULL,1);
INSERT INTO astar_log_guarded VALUES(2,585943792088697537,1,0,1,0);
INSERT INTO astar_log_guarded VALUES(3,-7854958600330568143,1,0,1,1);
CREATE UNIQUE INDEX one_of_a_kind ON guarded(x, y, code) WHERE kind > 0;
CREATE TRIGGER "astar_log_keyed_before_insert" BEFORE INSERT ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) SELECT random(), new."x", new."y", new."z", 0;
END;
CREATE TRIGGER "astar_log_keyed_after_insert" AFTER INSERT ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) SELECT random(), new."x", new."y", new."z", 1;
END;
CREATE TRIGGER "astar_log_keyed_before_update" BEFORE UPDATE ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) SELECT random(), old."x", old."y", old."z", 0;
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) SELECT random(), new."x", new."y", new."z", 0 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y" OR new."z" IS NOT old."z";
END;
CREATE TRIGGER "astar_log_keyed_after_update" AFTER UPDATE ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) SELECT random(), old."x", old."y", old."z", 1;
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) SELECT random(), new."x", new."y", new."z", 1 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y" OR new."z" IS NOT old."z";
END;
CREATE TRIGGER "astar_log_keyed_before_delete" BEFORE DELETE ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) SELECT random(), old."x", old."y", old."z", 0;
END;
CREATE TRIGGER "astar_log_keyed_after_delete" AFTER DELETE ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) SELECT random(), old."x", old."y", old."z", 1;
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
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), t."x", t."y", t."z", 0 FROM "imported" AS t WHERE t.rowid = new.rowid;
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), new."x", new."y", new."z", 0;
END;
CREATE TRIGGER "astar_log_imported_after_insert" AFTER INSERT ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), new."x", new."y", new."z", 1;
END;
CREATE TRIGGER "astar_log_imported_before_update" BEFORE UPDATE ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), t."x", t."y", t."z", 0 FROM "imported" AS t WHERE (t."x", t."y", t."z") IS NOT (old."x", old."y", old."z") AND t.rowid = new.rowid;
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), old."x", old."y", old."z", 0;
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), new."x", new."y", new."z", 0 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y" OR new."z" IS NOT old."z";
END;
CREATE TRIGGER "astar_log_imported_after_update" AFTER UPDATE ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), old."x", old."y", old."z", 1;
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), new."x", new."y", new."z", 1 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y" OR new."z" IS NOT old."z";
END;
CREATE TRIGGER "astar_log_imported_before_delete" BEFORE DELETE ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), old."x", old."y", old."z", 0;
END;
CREATE TRIGGER "astar_log_imported_after_delete" AFTER DELETE ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), old."x", old."y", old."z", 1;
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
CREATE INDEX "astar_index_imported" ON "imported"(CAST("x" AS NUMERIC), CAST("y" AS NUMERIC), CAST("z" AS NUMERIC));
CREATE TRIGGER "astar_log_guarded_before_insert" BEFORE INSERT ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), t."x", t."y", t."z", 0 FROM "guarded" AS t WHERE t.rowid = new.rowid;
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), t."x", t."y", t."z", 0 FROM (SELECT * FROM "guarded" WHERE kind > 0
  ) AS t WHERE t."x" = new."x" COLLATE "BINARY" AND t."y" = new."y" COLLATE "BINARY" AND t."code" = new."code" COLLATE "BINARY";
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), t."x", t."y", t."z", 0 FROM "guarded" AS t WHERE t."name" = new."name" COLLATE "NOCASE";
  INSERT INTO "astar_log_guarded"(token, done) SELECT random(), 0 WHERE new."kind" IS NULL;
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), new."x", new."y", new."z", 0;
END;
CREATE TRIGGER "astar_log_guarded_after_insert" AFTER INSERT ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), new."x", new."y", new."z", 1;
END;
CREATE TRIGGER "astar_log_guarded_before_update" BEFORE UPDATE ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), t."x", t."y", t."z", 0 FROM "guarded" AS t WHERE (t."x", t."y", t."z") IS NOT (old."x", old."y", old."z") AND t.rowid = new.rowid;
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), t."x", t."y", t."z", 0 FROM (SELECT * FROM "guarded" WHERE kind > 0
  ) AS t WHERE (t."x", t."y", t."z") IS NOT (old."x", old."y", old."z") AND t."x" = new."x" COLLATE "BINARY" AND t."y" = new."y" COLLATE "BINARY" AND t."code" = new."code" COLLATE "BINARY";
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), t."x", t."y", t."z", 0 FROM "guarded" AS t WHERE (t."x", t."y", t."z") IS NOT (old."x", old."y", old."z") AND t."name" = new."name" COLLATE "NOCASE";
  SELECT new."x" WHERE 0;
  SELECT new."y" WHERE 0;
  SELECT new."z" WHERE 0;
  SELECT new."cost" WHERE 0;
  SELECT new."name" WHERE 0;
  SELECT new."kind" WHERE 0;
  INSERT INTO "astar_log_guarded"(token, done) SELECT random(), 0 WHERE new."kind" IS NULL;
  SELECT new."code" WHERE 0;
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), old."x", old."y", old."z", 0;
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), new."x", new."y", new."z", 0 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y" OR new."z" IS NOT old."z";
END;
CREATE TRIGGER "astar_log_guarded_after_update" AFTER UPDATE ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), old."x", old."y", old."z", 1;
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), new."x", new."y", new."z", 1 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y" OR new."z" IS NOT old."z";
END;
CREATE TRIGGER "astar_log_guarded_before_delete" BEFORE DELETE ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), old."x", old."y", old."z", 0;
END;
CREATE TRIGGER "astar_log_guarded_after_delete" AFTER DELETE ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), old."x", old."y", old."z", 1;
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
CREATE INDEX "astar_index_guarded" ON "guarded"("x", "y", "z");
COMMIT;
