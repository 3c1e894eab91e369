// Receives sitelens webhooks, checks their signatures and prints each event as a line of JSON.
//   WEBHOOK_SECRET=... PORT=9000 node webhook-receiver.mjs
import { createHmac, timingSafeEqual } from "node:crypto";
import { createServer } from "node:http";

const secret = process.env.WEBHOOK_SECRET;
if (!secret) throw new Error("set WEBHOOK_SECRET");

// An old timestamp means that someone is replaying a recorded request.
const toleranceSeconds = 300;

function isSigned(headers, payload) {
  const timestamp = headers["x-webhook-timestamp"];
  const digest = createHmac("sha256", secret).update(`${timestamp}.${JSON.stringify(payload)}`).digest("hex");
  const want = Buffer.from(`sha256=${digest}`);
  const got = Buffer.from(headers["x-webhook-signature"] ?? "");
  const fresh = Math.abs(Date.now() / 1000 - Number(timestamp)) <= toleranceSeconds;
  return fresh && got.length === want.length && timingSafeEqual(got, want);
}

const server = createServer(async (request, response) => {
  let payload;
  try {
    payload = JSON.parse(Buffer.concat(await request.toArray()));
  } catch {
    return response.writeHead(400).end();
  }
  if (!isSigned(request.headers, payload)) return response.writeHead(401).end();
  // An event may arrive twice. Use payload.webhook_id to act on it once.
  console.log(JSON.stringify(payload));
  response.writeHead(204).end();
});

server.listen(Number(process.env.PORT ?? 9000), "127.0.0.1", () => {
  console.error(`http://127.0.0.1:${server.address().port}/`);
});
