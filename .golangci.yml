version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gochecknoinits
    - misspell
    - nolintlint
    - rowserrcheck
    - unconvert
    - wastedassign
  settings:
    # Imports point down: cli, transports, services, then analysis and adapters, then values.
    depguard:
      rules:
        nothing-imports-the-commands:
          files: ["!**/cmd/**"]
          deny:
            - pkg: sitelens/internal/cli
        only-commands-import-transports:
          files:
            - "!$test"
            - "!**/internal/{cli,bulk,report,mcpserver,server,formapi,v1api,wire,dashboard,apidoc}/**"
          deny:
            - pkg: sitelens/internal/server
            - pkg: sitelens/internal/formapi
            - pkg: sitelens/internal/v1api
            - pkg: sitelens/internal/wire
            - pkg: sitelens/internal/dashboard
        adapters-import-no-service:
          files:
            - "!$test"
            - "**/internal/{egress,fetch,store,llm,domaindb,render,wikidata,metrics}/**"
          deny:
            - pkg: sitelens/internal/lookup
            - pkg: sitelens/internal/account
            - pkg: sitelens/internal/batch
            - pkg: sitelens/internal/webhook
        analysis-has-no-network-or-sql:
          files:
            - "!$test"
            - "**/internal/{classify,techdetect,enrich,audience,adrisk,threat,persona,phrase,company,similar}/**"
          deny:
            - pkg: sitelens/internal/lookup
            - pkg: sitelens/internal/account
            - pkg: sitelens/internal/egress
            - pkg: sitelens/internal/fetch
            - pkg: sitelens/internal/store
            - pkg: database/sql
        values-import-only-values:
          files:
            - "!$test"
            - "**/internal/{page,weburl,taxonomy,encoder,table,sortedlines}/*.go"
          list-mode: lax
          allow:
            - sitelens/internal/weburl
            - sitelens/internal/phrase
          deny:
            - pkg: sitelens/internal
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(net\.(Dial.*|Lookup.*|DefaultResolver)|tls\.Dial.*|http\.(Get|Head|Post|PostForm|DefaultClient|DefaultTransport))$
          msg: connections are made by package egress
    staticcheck:
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, "-QF*"]
    misspell:
      mode: restricted
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests dial loopback, and generators download at development time.
      - path: (_test\.go$|internal/(egress|testenv|npmpack)/|/gen/)
        linters: [forbidigo]
      - path: _test\.go$
        linters: [errcheck, bodyclose]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [sitelens]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
