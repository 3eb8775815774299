-- Tables tracked in format 3. Later versions must keep them tracked, so never edit this file.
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
CREATE TABLE IF NOT EXISTS "astar_log_keyed"(seq PRIMARY KEY, token, x, y, z, done);
INSERT INTO astar_log_keyed VALUES(0,3,'x','y',NULL,NULL);
INSERT INTO astar_log_keyed VALUES(NULL,-3288796466895225153,NULL,NULL,NULL,1);
INSERT INTO astar_log_keyed VALUES(NULL,3710013599592846301,1,0,0,0);
INSERT INTO astar_log_keyed VALUES(NULL,137313833376542977,1,0,0,1);
CREATE TABLE IF NOT EXISTS "astar_log_imported"(seq PRIMARY KEY, token, x, y, z, done);
INSERT INTO astar_log_imported VALUES(0,3,'x','y',NULL,NULL);
INSERT INTO astar_log_imported VALUES(NULL,-5115598045811422132,NULL,NULL,NULL,1);
CREATE TABLE IF NOT EXISTS "astar_log_guarded"(seq PRIMARY KEY, token, x, y, z, done);
INSERT INTO astar_log_guarded VALUES(0,3,'x','y',NULL,NULL);
INSERT INTO astar_log_guarded VALUES(NULL,9221226868508745449,NULL,NULL,NULL,1);
CREATE UNIQUE INDEX guarded_code ON guarded(code) WHERE kind > 0;
CREATE TRIGGER "astar_log_keyed_before_insert" BEFORE INSERT ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) VALUES (random(), new."x", new."y", 0, -(EXISTS (SELECT 1 FROM sqlite_master WHERE rowid > (SELECT max(rowid) FROM sqlite_master) - 8
    AND type = 'index' AND tbl_name = 'keyed' AND sql GLOB 'CREATE UNIQUE*')));
END;
CREATE TRIGGER "astar_log_keyed_after_insert" AFTER INSERT ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) VALUES (random(), new."x", new."y", 0, 1);
END;
CREATE TRIGGER "astar_log_keyed_before_update" BEFORE UPDATE ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) VALUES (random(), old."x", old."y", 0, -(EXISTS (SELECT 1 FROM sqlite_master WHERE rowid > (SELECT max(rowid) FROM sqlite_master) - 8
    AND type = 'index' AND tbl_name = 'keyed' AND sql GLOB 'CREATE UNIQUE*')));
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) SELECT random(), new."x", new."y", 0, 0 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y";
END;
CREATE TRIGGER "astar_log_keyed_after_update" AFTER UPDATE ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) VALUES (random(), old."x", old."y", 0, 1);
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) SELECT random(), new."x", new."y", 0, 1 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y";
END;
CREATE TRIGGER "astar_log_keyed_before_delete" BEFORE DELETE ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) VALUES (random(), old."x", old."y", 0, 0);
END;
CREATE TRIGGER "astar_log_keyed_after_delete" AFTER DELETE ON "keyed" BEGIN
  INSERT INTO "astar_log_keyed"(token, x, y, z, done) VALUES (random(), old."x", old."y", 0, 1);
END;
CREATE TRIGGER "astar_log_keyed_prune" AFTER INSERT ON "astar_log_keyed" WHEN new.rowid % 1024 = 0 BEGIN
  DELETE FROM "astar_log_keyed" WHERE rowid BETWEEN 2 AND new.rowid - 65536;
END;
CREATE TRIGGER "astar_log_keyed_altered" AFTER UPDATE ON "astar_log_keyed" WHEN old.rowid > 0 BEGIN
  DELETE FROM "astar_log_keyed" WHERE seq = 0;
END;
CREATE TRIGGER "astar_log_keyed_cut" AFTER DELETE ON "astar_log_keyed"
WHEN old.rowid > (SELECT max(rowid) FROM "astar_log_keyed") - 65536 BEGIN
  DELETE FROM "astar_log_keyed" WHERE seq = 0;
END;
CREATE INDEX "astar_log_keyed_no_blob_writes" ON "keyed"(0 + 0) WHERE 0;
CREATE TRIGGER "astar_log_imported_before_insert" BEFORE INSERT ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, z, done) VALUES (random(), new."x", new."y", 0, -(EXISTS (SELECT 1 FROM sqlite_master WHERE rowid > (SELECT max(rowid) FROM sqlite_master) - 8
    AND type = 'index' AND tbl_name = 'imported' AND sql GLOB 'CREATE UNIQUE*')));
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), t."x", t."y", 0, 0 FROM "imported" AS t WHERE t.rowid = new.rowid;
END;
CREATE TRIGGER "astar_log_imported_after_insert" AFTER INSERT ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, z, done) VALUES (random(), new."x", new."y", 0, 1);
END;
CREATE TRIGGER "astar_log_imported_before_update" BEFORE UPDATE ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, z, done) VALUES (random(), old."x", old."y", 0, -(EXISTS (SELECT 1 FROM sqlite_master WHERE rowid > (SELECT max(rowid) FROM sqlite_master) - 8
    AND type = 'index' AND tbl_name = 'imported' AND sql GLOB 'CREATE UNIQUE*')));
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), new."x", new."y", 0, 0 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y";
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), t."x", t."y", 0, 0 FROM "imported" AS t WHERE (t."x", t."y", 0) IS NOT (old."x", old."y", 0) AND t.rowid = new.rowid;
END;
CREATE TRIGGER "astar_log_imported_after_update" AFTER UPDATE ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, z, done) VALUES (random(), old."x", old."y", 0, 1);
  INSERT INTO "astar_log_imported"(token, x, y, z, done) SELECT random(), new."x", new."y", 0, 1 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y";
END;
CREATE TRIGGER "astar_log_imported_before_delete" BEFORE DELETE ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, z, done) VALUES (random(), old."x", old."y", 0, 0);
END;
CREATE TRIGGER "astar_log_imported_after_delete" AFTER DELETE ON "imported" BEGIN
  INSERT INTO "astar_log_imported"(token, x, y, z, done) VALUES (random(), old."x", old."y", 0, 1);
END;
CREATE TRIGGER "astar_log_imported_prune" AFTER INSERT ON "astar_log_imported" WHEN new.rowid % 1024 = 0 BEGIN
  DELETE FROM "astar_log_imported" WHERE rowid BETWEEN 2 AND new.rowid - 65536;
END;
CREATE TRIGGER "astar_log_imported_altered" AFTER UPDATE ON "astar_log_imported" WHEN old.rowid > 0 BEGIN
  DELETE FROM "astar_log_imported" WHERE seq = 0;
END;
CREATE TRIGGER "astar_log_imported_cut" AFTER DELETE ON "astar_log_imported"
WHEN old.rowid > (SELECT max(rowid) FROM "astar_log_imported") - 65536 BEGIN
  DELETE FROM "astar_log_imported" WHERE seq = 0;
END;
CREATE INDEX "astar_log_imported_no_blob_writes" ON "imported"(0 + 0) WHERE 0;
CREATE INDEX "astar_index_imported" ON "imported"(CAST("x" AS NUMERIC), CAST("y" AS NUMERIC));
CREATE TRIGGER "astar_log_guarded_before_insert" BEFORE INSERT ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) VALUES (random(), new."x", new."y", 0, -(EXISTS (SELECT 1 FROM sqlite_master WHERE rowid > (SELECT max(rowid) FROM sqlite_master) - 8
    AND type = 'index' AND tbl_name = 'guarded' AND sql GLOB 'CREATE UNIQUE*' AND name <> 'guarded_code')));
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), t."x", t."y", 0, 0 FROM "guarded" AS t WHERE t.rowid = new.rowid;
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), t."x", t."y", 0, 0 FROM (SELECT "code" AS "code", "x" AS "x", "y" AS "y" FROM "guarded" WHERE kind > 0
  ) AS t WHERE t."code" = new."code" COLLATE "BINARY";
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), t."x", t."y", 0, 0 FROM "guarded" AS t WHERE t."name" = new."name" COLLATE "NOCASE";
  INSERT INTO "astar_log_guarded"(token, done) SELECT random(), 0 WHERE new."kind" IS NULL;
END;
CREATE TRIGGER "astar_log_guarded_after_insert" AFTER INSERT ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) VALUES (random(), new."x", new."y", 0, 1);
END;
CREATE TRIGGER "astar_log_guarded_before_update" BEFORE UPDATE ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) VALUES (random(), old."x", old."y", 0, -(EXISTS (SELECT 1 FROM sqlite_master WHERE rowid > (SELECT max(rowid) FROM sqlite_master) - 8
    AND type = 'index' AND tbl_name = 'guarded' AND sql GLOB 'CREATE UNIQUE*' AND name <> 'guarded_code')));
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), new."x", new."y", 0, 0 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y";
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), t."x", t."y", 0, 0 FROM "guarded" AS t WHERE (t."x", t."y", 0) IS NOT (old."x", old."y", 0) AND t.rowid = new.rowid;
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), t."x", t."y", 0, 0 FROM (SELECT "code" AS "code", "x" AS "x", "y" AS "y" FROM "guarded" WHERE kind > 0
  ) AS t WHERE (t."x", t."y", 0) IS NOT (old."x", old."y", 0) AND t."code" = new."code" COLLATE "BINARY";
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), t."x", t."y", 0, 0 FROM "guarded" AS t WHERE (t."x", t."y", 0) IS NOT (old."x", old."y", 0) AND t."name" = new."name" COLLATE "NOCASE";
  SELECT new."x" WHERE 0;
  SELECT new."y" WHERE 0;
  SELECT new."cost" WHERE 0;
  SELECT new."name" WHERE 0;
  SELECT new."kind" WHERE 0;
  INSERT INTO "astar_log_guarded"(token, done) SELECT random(), 0 WHERE new."kind" IS NULL;
  SELECT new."code" WHERE 0;
END;
CREATE TRIGGER "astar_log_guarded_after_update" AFTER UPDATE ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) VALUES (random(), old."x", old."y", 0, 1);
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) SELECT random(), new."x", new."y", 0, 1 WHERE new."x" IS NOT old."x" OR new."y" IS NOT old."y";
END;
CREATE TRIGGER "astar_log_guarded_before_delete" BEFORE DELETE ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) VALUES (random(), old."x", old."y", 0, 0);
END;
CREATE TRIGGER "astar_log_guarded_after_delete" AFTER DELETE ON "guarded" BEGIN
  INSERT INTO "astar_log_guarded"(token, x, y, z, done) VALUES (random(), old."x", old."y", 0, 1);
END;
CREATE TRIGGER "astar_log_guarded_prune" AFTER INSERT ON "astar_log_guarded" WHEN new.rowid % 1024 = 0 BEGIN
  DELETE FROM "astar_log_guarded" WHERE rowid BETWEEN 2 AND new.rowid - 65536;
END;
CREATE TRIGGER "astar_log_guarded_altered" AFTER UPDATE ON "astar_log_guarded" WHEN old.rowid > 0 BEGIN
  DELETE FROM "astar_log_guarded" WHERE seq = 0;
END;
CREATE TRIGGER "astar_log_guarded_cut" AFTER DELETE ON "astar_log_guarded"
WHEN old.rowid > (SELECT max(rowid) FROM "astar_log_guarded") - 65536 BEGIN
  DELETE FROM "astar_log_guarded" WHERE seq = 0;
END;
CREATE INDEX "astar_log_guarded_no_blob_writes" ON "guarded"(0 + 0) WHERE 0;
CREATE INDEX "astar_index_guarded" ON "guarded"("x", "y");
COMMIT;
