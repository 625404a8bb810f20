// The built studio behind `oriel studio`, in the browser that ORIEL_CHROMIUM names.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

export const checkout = resolve(import.meta.dirname, "../../..");

export async function withStudio(use) {
  const server = spawn(resolve(checkout, "build/bin/oriel"), ["studio", "--no-open", "--port", "0"], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  let browser;
  try {
    const [line] = await once(createInterface(server.stderr), "line");
    const address = /http:\S+/.exec(line)?.[0];
    if (!address) throw new Error(line);
    browser = await chromium.launch({ executablePath: process.env.ORIEL_CHROMIUM });
    await use(browser, address);
  } finally {
    await browser?.close();
    server.kill();
  }
}

/** Until the preview is sharp and every preset moves. */
export async function whenIdle(page) {
  page.setDefaultTimeout(300_000);
  await page.locator('.stage[aria-busy="false"]').waitFor();
  await page.locator("img.film").nth(9).waitFor();
}
