// The graph: facts between entities, stated and inferred
MATCH path = (:ArchiveEntity)-[]->(:ArchiveEntity)
RETURN path LIMIT 200;

// What each archive holds
MATCH (n:ArchiveEntity|ArchiveRecord)
RETURN n.archive AS archive, n.label AS label, count(*) AS nodes
ORDER BY archive, nodes DESC;

// Search names, aliases, titles and summaries. Put a Chinese word in double quotes
CALL db.index.fulltext.queryNodes('archivekg_search', '"詹天佑" OR Yale') YIELD node, score
RETURN node.caption AS found, node.label AS label, score LIMIT 25;

// One person, with their facts and the records that name them
WITH '詹天佑' AS name
MATCH path = (person:ArchiveEntity)-[]-()
WHERE person.name = name OR name IN person.aliases
RETURN path LIMIT 100;

// A person's timeline, with citations
WITH '詹天佑' AS name
MATCH (person:ArchiveEntity)-[fact]->(other:ArchiveEntity)
WHERE person.name = name OR name IN person.aliases
WITH fact, other, coalesce(fact.earliest, other.earliest) AS since WHERE since IS NOT NULL
RETURN since, type(fact) AS relation, other.caption AS other, fact.citations AS citations
ORDER BY since;

// How two entities connect, by stated facts
WITH '詹天佑' AS first, 'Yung Wing' AS second
MATCH (a:ArchiveEntity) WHERE a.name = first OR first IN a.aliases
MATCH (b:ArchiveEntity {archive: a.archive}) WHERE (b.name = second OR second IN b.aliases) AND a <> b
MATCH path = shortestPath((a)-[*..6]-(b))
WHERE all(fact IN relationships(path) WHERE fact.origin <> 'inferred')
RETURN path;

// Inferred facts, each with the path that it rests on
MATCH (head:ArchiveEntity)-[fact {origin: 'inferred'}]->(tail:ArchiveEntity)
RETURN head.caption AS head, fact.relation AS relation, tail.caption AS tail,
       fact.confidence AS confidence, fact.path AS path
ORDER BY confidence DESC LIMIT 50;

// Stated facts to check first, each with its place in its record
MATCH (head:ArchiveEntity)-[fact {origin: 'extracted'}]->(tail:ArchiveEntity)
MATCH (record:ArchiveRecord {archive: fact.archive, id: fact.record})
RETURN head.caption AS head, fact.relation AS relation, tail.caption AS tail,
       fact.confidence AS confidence, record.title AS record, fact.page AS page,
       fact.timecode AS timecode, fact.quote AS quote
ORDER BY confidence LIMIT 50;

// Entities that tie the most records together
MATCH (record:ArchiveRecord)-[:MENTIONS|SHOWS]->(entity:ArchiveEntity)
WITH entity, count(DISTINCT record) AS records, collect(DISTINCT record.label) AS media
RETURN entity.caption AS entity, entity.type AS type, records, media
ORDER BY records DESC LIMIT 25;
