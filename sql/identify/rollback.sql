-- One row of `transitions` for each mention of the release that is being left.
CREATE OR REPLACE VIEW transitions AS
SELECT before.entity, after.entity AS successor FROM before LEFT JOIN after USING (mention);

CREATE OR REPLACE VIEW survivors AS SELECT entity FROM after;
