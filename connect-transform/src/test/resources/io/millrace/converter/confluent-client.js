// Prints what Confluent's client reads from a record, that value written again, and a record of its own.
// Arguments: the registry's URL, the two topics, and the record in Base64.
const { AvroDeserializer, AvroSerializer, SchemaRegistryClient, SerdeType } =
  require('@confluentinc/schemaregistry');

async function main(url, from, to, record) {
  const client = new SchemaRegistryClient({ baseURLs: [url] });
  const byTopic = { subjectNameStrategyType: 'TOPIC' };
  const value = await new AvroDeserializer(client, SerdeType.VALUE, { ...byTopic })
    .deserialize(from, Buffer.from(record, 'base64'));
  const write = (settings, topic, data) =>
    new AvroSerializer(client, SerdeType.VALUE, { ...byTopic, ...settings }).serialize(topic, data);
  const again = await write({ useLatestVersion: true }, from, value);
  const own = await write({ autoRegisterSchemas: true }, to, { city: 'Zürich', floors: [3, 4] });
  console.log(JSON.stringify(value));
  console.log(again.toString('base64'));
  console.log(own.toString('base64'));
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
