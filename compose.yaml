# Neo4j for archivekg, reachable from this machine only. See docs/neo4j.md.
services:
  neo4j:
    image: neo4j:5.26-community
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of 8 or more characters}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      # Stops Neo4j Browser from loading analytics scripts and fonts from the internet.
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline';
        base-uri 'none'; object-src 'none'; frame-ancestors 'none'; connect-src 'self'
        ws://127.0.0.1:7687 http://127.0.0.1:7687 ws://localhost:7687 http://localhost:7687
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://localhost:7474"]
      interval: 5s
      retries: 30
    restart: unless-stopped

volumes:
  neo4j-data:
