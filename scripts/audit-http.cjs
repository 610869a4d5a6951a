// Started by scripts/audit-http. A failed SHOULD or MAY fails the run, as a MUST does.
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { mkdtempSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { createInterface } = require("node:readline");
const { serverAudits } = require("graphql-http");

async function urlOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const { url } = JSON.parse(line);
    if (url) return url;
    console.error(line);
  }
  throw new Error("The server did not start.");
}

async function audit(url) {
  const audits = serverAudits({ url: `${url}/graphql` });
  let passed = 0;
  for (const { fn } of audits) {
    const { id, name, status, reason } = await fn();
    if (status === "ok") passed += 1;
    else console.error(`${id} ${name}: ${reason}`);
  }
  console.log(`${passed} of ${audits.length} audits passed.`);
  return passed > 0 && passed === audits.length;
}

async function main() {
  const folder = mkdtempSync(join(tmpdir(), "rollkeeper-audit-"));
  // The caller's settings could name a real store.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^ROLLKEEPER_/i.test(name)));
  env.ROLLKEEPER_LOG_LEVEL = "warning";
  const flags = ["--json", "--port", "0", "--data-dir", folder];
  const server = spawn("rollkeeper", ["serve", ...flags], { env, stdio: ["ignore", "pipe", "inherit"] });
  const stopped = once(server, "exit");
  try {
    process.exitCode = (await audit(await urlOf(server))) ? 0 : 1;
  } finally {
    server.kill();
    await stopped;
    rmSync(folder, { recursive: true });
  }
}

main();
