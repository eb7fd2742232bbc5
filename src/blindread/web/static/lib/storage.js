// The browser's storage.

/** It may be full or forbidden. A draft then lasts as long as the page. */
export function attempt(useStorage) {
  try {
    return useStorage();
  } catch {
    return null;
  }
}
