# An API without a built-in adapter: the manifest stands in the link.
# GITHUB_TOKEN=... millrace run own-api-to-sqlite.yaml --once
name: issues
source:
  connector.class: ApiSourceConnector
  param.owner: octocat
  param.repo: hello-world
  auth.token: ${env:GITHUB_TOKEN}
  adapter.manifest: |
    version: 1
    id: my-github
    base_url: https://api.github.com
    params:
      owner: {required: true}
      repo: {required: true}
    auth: {type: bearer}
    rate_limit: 5000/1h
    headers: {Accept: application/vnd.github+json}
    endpoints:
      issues:
        read:
          path: /repos/{{ $params.owner }}/{{ $params.repo }}/issues
          query: {state: all, sort: updated, direction: desc, per_page: 100, since: '{{ $from }}'}
          records: .[]
          id: .id
          paging: {type: link}
          cursor: {field: .updated_at, order: descending, lookback: 5m}
mapping:
  id: id
  number: number
  title: title
  author: user.login
  state: state
  updated_at: updated_at
key: [id]
destination:
  connector.class: DatabaseSinkConnector
  connection.url: jdbc:sqlite:issues.db
  auto.create: true
