-- One row of `gates` for each check that has run, and of `corrections` for each one made.
CREATE TABLE gates AS
SELECT checked, crawls, stage, unnest(checks, max_depth := 2), job
FROM (
    SELECT unnest(from_json(getvariable('gates'), '[{
        "job": "VARCHAR", "stage": "VARCHAR", "crawls": "VARCHAR[]", "checked": "TIMESTAMPTZ",
        "checks": [{
            "table": "VARCHAR", "suite": "VARCHAR", "check": "VARCHAR", "outcome": "VARCHAR",
            "expected": "VARCHAR", "seen": "VARCHAR", "advice": "VARCHAR", "rows": "VARCHAR[]"
        }]
    }]'), max_depth := 2)
);

CREATE TABLE corrections AS
SELECT unnest(from_json(getvariable('corrections'), '[{
    "id": "BIGINT", "kind": "VARCHAR", "mentions": [{"doc_id": "VARCHAR", "name": "VARCHAR"}],
    "author": "VARCHAR", "reason": "VARCHAR", "made": "TIMESTAMPTZ",
    "undone": {"author": "VARCHAR", "reason": "VARCHAR", "made": "TIMESTAMPTZ"}
}]'), max_depth := 2);
