// Usage: SITELENS_KEY=... node categorize.mjs example.com
const url = new URL("/v1/categorize", process.env.SITELENS_URL ?? "http://127.0.0.1:8080");
url.searchParams.set("domain", process.argv[2]);

const reply = await fetch(url, { headers: { Authorization: `Bearer ${process.env.SITELENS_KEY}` } });
const result = await reply.json();
if (!reply.ok) {
  console.error(result.message);
  process.exit(1);
}
for (const { confidence, name } of result.categories) {
  console.log(confidence.toFixed(2), name);
}
