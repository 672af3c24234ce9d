# HUBSPOT_TOKEN=... DATABASE_PASSWORD=... millrace run hubspot-to-postgres.yaml
name: contacts
source:
  connector.class: HubSpotSourceConnector
  endpoints: contacts
  auth.token: ${env:HUBSPOT_TOKEN}
mapping:
  id: id
  email: {from: properties.email, steps: [trim, lowercase]}
  first_name: properties.firstname
  last_name: properties.lastname
  updated_at: updatedAt
key: [id]
destination:
  connector.class: DatabaseSinkConnector
  connection.url: jdbc:postgresql://localhost/crm
  connection.user: millrace
  connection.password: ${env:DATABASE_PASSWORD}
  auto.create: true
errors: contacts.rejected
