// What a participant did to the stimulus during one step. It travels inside that step's answer.

import { KEEPALIVE_LIMIT } from "./server.js";

export const NO_INTERACTIONS = { count: 0, events: [] };

// Past the limit, presses are only counted.
export function logged({ count, events }, event) {
  const full = events.length < count || JSON.stringify(events).length > KEEPALIVE_LIMIT;
  return { count: count + 1, events: full ? events : [...events, event] };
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
