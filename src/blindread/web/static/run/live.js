// Follows a run. Every event is only a sign to fetch the report, so a missed or repeated one does no harm.

import { address, get, post } from "../lib/api.js";

const RECONNECT_MS = 2000;
const LEAST_PAUSE_MS = 150;

export function follow(run, { signal, onreport, onerror, onconnection }) {
  let fetching = false;
  let outdated = false;
  let writes = 0;
  let events;

  async function refresh() {
    outdated = true;
    if (fetching) return;
    fetching = true;
    while (outdated && !signal.aborted) {
      outdated = false;
      const [before, started] = [writes, performance.now()];
      const report = await get(`/runs/${run}`).catch(failed);
      if (report && before === writes && !signal.aborted) onreport(report);
      // A long report rests as long as it took, which leaves the page and the server time for other work.
      await new Promise((resolve) => setTimeout(resolve, Math.max(LEAST_PAUSE_MS, performance.now() - started)));
      // Only now, so that the stream's catching up does not delay the first sight of the text.
      if (report && !events) connect();
    }
    fetching = false;
  }

  function failed(error) {
    if (signal.aborted) return;
    onerror(error);
    if (!error.status || error.status >= 500) setTimeout(refresh, RECONNECT_MS);
  }

  function connect() {
    if (signal.aborted) return;
    events = new EventSource(address(`/runs/${run}/events`));
    events.onmessage = refresh;
    events.onopen = () => {
      onconnection(true);
      refresh();
    };
    events.onerror = () => {
      onconnection(false);
      if (events.readyState === EventSource.CLOSED) setTimeout(connect, RECONNECT_MS);
    };
  }

  signal.addEventListener("abort", () => events?.close());
  refresh();

  /** Sends a change. A report that was asked for before its answer came is older, and is dropped. */
  return async (action, body) => {
    const report = await post(`/runs/${run}/${action}`, body);
    writes++;
    if (!signal.aborted) onreport(report);
    refresh();
  };
}
