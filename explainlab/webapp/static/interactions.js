// What a participant did to the stimulus during one step. It travels inside that step's answer.

import { KEEPALIVE_LIMIT } from "./server.js";

export const NO_INTERACTIONS = { count: 0, events: [] };

// Past the limit, presses are only counted.
export function logged({ count, events }, event) {
  const full = events.length < count || JSON.stringify(events).length > KEEPALIVE_LIMIT;
  return { count: count + 1, events: full ? events : [...events, event] };
}

// A slider's moves are one event until they pause for this long.
export const PAUSE_MS = 500;

// The event of a slider's first move. It ends in [until_ms, moves, lowest, highest].
export function sweep(event, from, to) {
  return [...event, [event[0], 1, Math.min(from, to), Math.max(from, to)]];
}

// The log with one more move in its last event, unless that was only counted.
export function swept({ count, events }, atMs, changes, to) {
  if (events.length < count) return { count, events };
  const [began, input, label, , [, moves, lowest, highest]] = events.at(-1);
  const longer = [began, input, label, changes, [atMs, moves + 1, Math.min(lowest, to), Math.max(highest, to)]];
  return { count, events: [...events.slice(0, -1), longer] };
}

// The log takes only the room that is left in a request that can outlive its page.
export function withInteractions(answer, { count, events }) {
  if (!count) return answer;
  const interactions = { count, events: [] };
  const whole = { ...answer, interactions };
  let size = JSON.stringify([whole]).length;
  for (const event of events) {
    size += JSON.stringify(event).length + 1;
    if (size >= KEEPALIVE_LIMIT) break;
    interactions.events.push(event);
  }
  return whole;
}
