// Corrections that are being typed. They outlast updates, and a reload of the tab.

import { attempt } from "../lib/storage.js";

export function draftsOf(run) {
  const name = `blindread:drafts:${run}`;
  const drafts = new Map(attempt(() => JSON.parse(sessionStorage.getItem(name))));
  const save = () => attempt(() => sessionStorage.setItem(name, JSON.stringify([...drafts])));
  return {
    has: (key) => drafts.has(key),
    get: (key) => drafts.get(key),
    set(key, draft) {
      drafts.set(key, draft);
      save();
    },
    delete(key) {
      drafts.delete(key);
      save();
    },
  };
}
