version: 1
id: hubspot
name: HubSpot CRM
base_url: https://api.hubapi.com
params:
  api_version: {default: v3, description: 'v3, or a dated version such as 2026-09.'}
auth: {type: bearer}
rate_limit: 100/10s
responses:
  # 423 is a lock on the object; 477 is an account on the move between data centres.
  - {when: '$status == 423 or $status == 477', then: retry, wait: 2s}
  - {when: '$status == 429 and .policyName == "DAILY"', then: throttle, wait: 15m}
defaults:
  # Each poll lists everything, and the smallest daily allowance is 250,000 requests.
  poll.interval.ms: 300000
endpoints:
  contacts:
    description: Every contact that is not archived, read in full on each poll. Deletions are not reported.
    read:
      # A dated version stands behind "objects", a numbered one before it.
      path: >-
        /crm/{{ $params.api_version | if startswith("v") then . else "objects" end
        }}/{{ $params.api_version | if startswith("v") then "objects" else . end }}/contacts
      query:
        limit: 100
        after: '{{ $page }}'
        properties: '{{ if $fields then $fields | join(",") else null end }}'
      records: .results[]
      id: .id
      paging: {type: token, next: .paging.next.after}
