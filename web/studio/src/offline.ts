// The service worker. It asks the network first, so a page never mixes two versions while it is online.

export {};

declare const SHELL: string[];
declare const VERSION: string;

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
};

const folder = new URL(".", location.href).href;
// Another copy of the studio may live on the same host.
const cachePrefix = `oriel-studio ${folder} `;
const cacheName = cachePrefix + VERSION;
const unusedEngine = new URL(location.href).searchParams.has("threads") ? "engine." : "engine-threads.";

async function install(): Promise<void> {
  const names = SHELL.filter((name) => !name.startsWith(unusedEngine));
  await (await caches.open(cacheName)).addAll(names.map((name) => (name === "index.html" ? "./" : name)));
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  for (const name of await caches.keys())
    if (name.startsWith(cachePrefix) && name !== cacheName) await caches.delete(name);
  await self.clients.claim();
}

async function answer(event: WorkerEvent): Promise<Response> {
  const cache = await caches.open(cacheName);
  const key = event.request.mode === "navigate" && !event.request.url.endsWith(".txt") ? "./" : event.request;
  try {
    const response = await fetch(event.request);
    if (response.ok && key !== "./") event.waitUntil(cache.put(key, response.clone()));
    return response;
  } catch {
    return (await cache.match(key)) ?? Response.error();
  }
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { url } = event.request;
  if (url.startsWith(folder) && !url.startsWith(`${folder}local`)) event.respondWith(answer(event));
});
