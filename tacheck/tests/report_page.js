// The page of `--report`, in headless Chromium. `.ci/run` runs this with playwright-core on NODE_PATH:
//
//     TACHECK=target/debug/tacheck node --test tacheck/tests/report_page.js
//
// CHROMIUM names the browser, unless it is `chromium` on PATH.

const assert = require("node:assert/strict");
const { execFileSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

/** @typedef {import("playwright-core").Page} Page */

const FIXTURES = path.join(__dirname, "../../fixtures");
const HANDSHAKE = path.join(FIXTURES, "examples/handshake.xml");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tacheck-report-"));
/** @type {import("playwright-core").Browser} */
let browser;

before(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});

after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

/** @param {string} name @param {string} text */
function write(name, text) {
  fs.writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

/**
 * Opens the report of a check for `inspect`. The page must raise no error and ask for no other file.
 * @param {string[]} command @param {(page: Page) => Promise<void>} inspect
 */
async function withReport(command, inspect) {
  const file = path.join(folder, "report.html");
  fs.rmSync(file, { force: true });
  const run = spawnSync(process.env.TACHECK ?? "tacheck", [...command, "--report", file], { stdio: ["ignore", "ignore", "pipe"] });
  assert.ok(fs.existsSync(file), `${run.error ?? run.stderr}`);

  const page = await browser.newPage({ viewport: { width: 1400, height: 850 }, offline: true });
  /** @type {string[]} */
  const mishaps = [];
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("console", (message) => mishaps.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || mishaps.push(request.url()));
  page.setDefaultTimeout(120_000);
  await page.goto(pathToFileURL(file).href);
  await inspect(page);
  assert.deepEqual(mishaps, []);
  await page.close();
}

/** The names of the parts that match, each after that of its process if it has one. @param {Page} page @param {string} selector */
function named(page, selector) {
  return page.locator(selector).evaluateAll((parts) =>
    parts.map((part) => [part.closest(".card"), part].flatMap((each) => each?.getAttribute("data-name") ?? []).join(".")),
  );
}

/** @param {Page} page */
async function highlights(page) {
  return {
    at: await named(page, ".node.current"),
    taken: await named(page, ".edge.taken"),
    blocked: await named(page, ".edge.blocked"),
    changed: await named(page, ".value.changed"),
    row: await page.locator(".row.current").getAttribute("data-frame"),
  };
}

/** @param {Page} page @param {string} name */
function valueOf(page, name) {
  return page.locator(`.value[data-name="${name}"] b`).textContent();
}

test("stepping through a deadlock lights up locations, edges and values, and then says why", () =>
  withReport([HANDSHAKE], async (page) => {
    const quiet = { taken: [], blocked: [], changed: [] };
    await page.keyboard.press("Home");
    assert.deepEqual(await highlights(page), { ...quiet, at: ["Client.Idle", "Server.Ready"], row: "0" });
    assert.equal(await page.locator(".reasons:visible").count(), 0);

    await page.keyboard.press("ArrowRight");
    const afterRequest = {
      at: ["Client.Waiting", "Server.Working"],
      taken: ["Client.Idle -> Waiting", "Server.Ready -> Working"],
      blocked: [],
      changed: ["Client.waited", "Server.busy"],
      row: "1",
    };
    assert.deepEqual(await highlights(page), afterRequest);

    await page.click("#next");
    const at = ["Client.Idle", "Server.Working"];
    assert.deepEqual(await highlights(page), { at, taken: ["Client.Waiting -> Idle"], blocked: [], changed: ["retries"], row: "2" });
    assert.deepEqual([await valueOf(page, "retries"), await valueOf(page, "Server.busy")], ["1", "5"]);

    await page.keyboard.press("ArrowRight");
    const blocked = ["Client.Idle -> Waiting", "Server.Working -> Ready"];
    assert.deepEqual(await highlights(page), { ...quiet, at, blocked, row: "3" });
    const [client, server] = await page.locator(".reasons").allInnerTexts();
    assert.match(client, /request! has no partner/);
    assert.match(server, /reply! has no partner[^]*Server.busy <= 6/);

    await page.click('.row[data-frame="1"]');
    assert.deepEqual(await highlights(page), afterRequest);
    await page.click("#queries button >> nth=0");
    assert.match(await page.innerText("#result"), /E<> Client.Done\s+satisfied\s+A witness of 2 steps/);
  }));

test("an automaton from XML is drawn at its own coordinates", () =>
  withReport([HANDSHAKE], async (page) => {
    const centres = await page.locator('.card[data-name="Client"] .node rect:not(.ring)').evaluateAll((shapes) =>
      shapes.map((shape) => ["x", "y"].map((axis) => Number(shape.getAttribute(axis)) + 13)),
    );
    assert.deepEqual(centres, [[0, 0], [340, 0], [340, 170]]);
  }));

test("no label of an automaton that is laid out covers another", () =>
  withReport([path.join(FIXTURES, "bip/train_gate.bip"), "--deadlock"], async (page) => {
    const cards = await page.locator(".card svg").evaluateAll((pictures) =>
      pictures.map((picture) => [...picture.querySelectorAll("text")].map((text) => text.getBoundingClientRect().toJSON())),
    );
    assert.ok(cards.length > 1 && cards.flat().length > 20);
    for (const boxes of cards) {
      /** @param {DOMRect} one @param {DOMRect} other */
      const precedes = (one, other) => one.right <= other.left + 1 || one.bottom <= other.top + 2;
      boxes.forEach((one, at) => assert.ok(boxes.slice(0, at).every((other) => precedes(one, other) || precedes(other, one))));
    }
  }));

test("a lasso shows its loop, and stepping on goes round it", () =>
  withReport([path.join(FIXTURES, "examples/crossing.xml"), "-q", "Gate.Down --> Gate.Up"], async (page) => {
    assert.match(await page.innerText("#story"), /Steps \d+ to \d+ repeat for ever/);
    assert.equal(await page.locator("#chart .lap").count(), 1);
    await page.keyboard.press("ArrowRight");
    assert.match(await page.innerText("#story"), /^in the loop/);
  }));

test("clocks keep exact values, and stand still where the model says so", () => {
  const model = `clock x, y; process P() { state A { y < 1 }, B { x' == 0 }, C; init A;
    trans A -> B { guard y > 0; }, B -> C { guard y >= 3; }; } system P;`;
  return withReport([write("watch.xta", model), "-q", "E<> P.C && x < 1"], async (page) => {
    assert.match(`${await valueOf(page, "x")} ${await valueOf(page, "y")}`, /^1\/\d+ 3$/);
  });
});

test("what no run reaches is dimmed", () => {
  const model = "clock x; process P() { state A { x <= 1 }, B; init A; trans A -> A { assign x = 0; }, A -> B { guard x > 1; }; } system P;";
  return withReport([write("dead.xta", model), "--deadlock", "--coverage"], async (page) => {
    assert.deepEqual(await named(page, ".unreached"), ["P.A -> B", "P.B"]);
  });
});

test("markup in comments, names and queries stays text, and runs no script", () => {
  const markup = `</script><script>window.ran = 1</script><img src=x onerror="window.ran = 1"><!--<script>`;
  const escaped = markup.replaceAll("<", "&lt;");
  const model = fs
    .readFileSync(HANDSHAKE, "utf8")
    .replace("request!</label>", `request! /* ${escaped} */</label><label kind="comments" x="0" y="99">${escaped}</label>`)
    .replace(">Idle</name>", `>Idle</name><label kind="comments${escaped.replaceAll('"', "'")}" x="0" y="40">${escaped}</label>`)
    .replace('<name x="315" y="190">Done</name>', "")
    .replaceAll('"id2"', `"${escaped.replaceAll('"', "'")}"`)
    .replaceAll("retries", "__proto__");
  const name = "<img src=x onerror=window.ran=1>.xml";
  return withReport([write(name, model), "--deadlock", "-q", `Pr[<=1](<> ${markup})`, "-q", "E<> __proto__ == 1"], async (page) => {
    for (const button of await page.locator("#queries button").all()) {
      await button.click();
      for (const key of ["Home", "ArrowRight", "End"]) await page.keyboard.press(key);
    }
    assert.equal(await page.evaluate("window.ran"), undefined);
    assert.deepEqual([await page.locator("script").count(), await page.locator("img").count()], [2, 0]);
    assert.equal(await page.innerText("h1"), name);
    assert.ok((await page.textContent("#cards"))?.includes(markup));
    assert.equal(await valueOf(page, "__proto__"), "1");
  });
});

test("with 100 processes and 5,000 steps, only what is in view is drawn", () => {
  const model = `const int N = 100; int[0,5000] laps; clock x; chan token[N];
    process Node(const int[0,N-1] id) { state Idle, Busy { x <= 2 }; init Idle;
      trans Idle -> Busy { sync token[id]?; assign x = 0; }, Idle -> Busy { guard id == 0 && laps == 0; assign laps++, x = 0; },
            Busy -> Idle { guard x >= 1 && laps < 5000; sync token[(id + 1) % N]!; assign laps++; }; }
    system Node;`;
  return withReport([write("ring.xta", model), "-q", "E<> laps == 5000"], async (page) => {
    await page.keyboard.press("ArrowLeft");
    assert.match(await page.innerText("#position"), /^Step 5000 of 5000/);
    assert.deepEqual(await named(page, ".edge.taken"), ["Node(98).Busy -> Idle", "Node(99).Idle -> Busy"]);
    assert.deepEqual(await page.locator(".row.current .state text").allTextContents(), ["Idle", "Busy"]);
    assert.ok((await page.locator("*").count()) < 3000);

    await page.fill("#filter", "node(57)");
    assert.deepEqual(await named(page, ".node.current"), ["Node(57).Idle"]);
  });
});
