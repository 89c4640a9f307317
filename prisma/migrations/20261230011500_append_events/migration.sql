-- Adds events to a tenant's chain, and gives the last one's sequence. The head stays locked until the commit, which is
-- what puts the chain in one order. Each event's `hashed` is the JSON list that its hash covers, from after the
-- previous hash and the sequence.
CREATE FUNCTION append_events(tenant text, events json) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  head "AuditHead";
  event json;
  link "AuditEvent";
  links "AuditEvent"[] := '{}';
BEGIN
  SELECT * INTO STRICT head FROM "AuditHead" WHERE "tenantId" = tenant FOR NO KEY UPDATE;
  FOR event IN SELECT json_array_elements(events) LOOP
    head."sequence" := head."sequence" + 1;
    head."hash" := 'v1:' || encode(sha256(convert_to(
      format('["%s",%s,%s', head."hash", head."sequence", event ->> 'hashed'), 'UTF8')), 'hex');
    link := json_populate_record(NULL::"AuditEvent", event);
    link."sequence" := head."sequence";
    link."hash" := head."hash";
    links := links || link;
  END LOOP;
  UPDATE "AuditHead" SET "sequence" = head."sequence", "hash" = head."hash" WHERE "tenantId" = tenant;
  INSERT INTO "AuditEvent" SELECT * FROM unnest(links);
  RETURN head."sequence";
END $$;
