-- One row of `resolved` for each live mention, with its entity. An id passes to the group that
-- has most of its mentions; a group that inherits several keeps the one with the most.
CREATE TABLE heirs AS
WITH overlap AS (
    SELECT entity, grp, count(*) AS mentions, min(mention) AS first
    FROM previous JOIN grouped USING (mention)
    GROUP BY ALL
),
best AS (
    FROM overlap QUALIFY row_number() OVER (PARTITION BY entity ORDER BY mentions DESC, first) = 1
)
SELECT grp, entity
FROM best
QUALIFY row_number() OVER (PARTITION BY grp ORDER BY mentions DESC, first) = 1;

CREATE TABLE named AS
SELECT grp, coalesce(any_value(entity), xor(min(mention), getvariable('salt'))) AS entity
FROM grouped LEFT JOIN heirs USING (grp)
GROUP BY grp;

-- Unless the lake is rebuilt, the stored rows stay, and a new row is needed only to overrule one.
CREATE VIEW standing AS FROM previous WHERE NOT getvariable('everything');

-- So a mention that was clustered afresh keeps its row if that still says much the same.
CREATE TABLE resolved AS
SELECT
    grouped.* REPLACE (
        if(
            abs(coalesce(same.confidence, -1) - coalesce(grouped.confidence, -1)) <= 0.1,
            coalesce(same.cluster, grouped.cluster),
            grouped.cluster
        ) AS cluster
    ),
    entity
FROM grouped
JOIN named USING (grp)
LEFT JOIN (FROM standing WHERE rebuilt) AS same USING (mention, page, block, cut, entity);

CREATE VIEW transitions AS
SELECT previous.entity, resolved.entity AS successor FROM previous LEFT JOIN resolved USING (mention);

CREATE VIEW survivors AS SELECT entity FROM named;
