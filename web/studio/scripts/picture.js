// Takes the manual's picture of the studio. Run `make pictures`.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { checkout, whenIdle, withStudio } from "./session.js";

await withStudio(async (browser, address) => {
  const page = await browser.newPage({ viewport: { width: 1360, height: 720 }, reducedMotion: "reduce" });
  await page.goto(address);
  await whenIdle(page);
  await page.getByRole("slider", { name: "Time" }).fill("50");
  await page.locator('canvas[data-sharp-frame="50"]').waitFor();
  await page.getByRole("slider", { name: "Time" }).blur();
  const output = join(checkout, "docs/pictures/studio.webp");
  execFileSync("ffmpeg", ["-v", "error", "-y", "-i", "-", "-quality", "80", output], {
    input: await page.screenshot(),
  });
});
