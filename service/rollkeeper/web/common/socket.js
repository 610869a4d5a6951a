// One GraphQL subscription over graphql-transport-ws.

import { Refused, address, bearer, unreachable } from "./api.js";
import { onWaking } from "./retry.js";

const PING_MS = 15_000;
const PONG_WITHIN_MS = 5_000;

/** Resolves when the subscription ends or `signal` stops it, and rejects when it fails or is dropped. */
export function subscribe(operation, token, { onOpen, onAnswer, onDoubt, signal }) {
  const socket = new WebSocket(address("graphql").replace(/^http/, "ws"), "graphql-transport-ws");
  const send = (message) => socket.send(JSON.stringify(message));
  const ended = new AbortController();
  let pinging, awaited;
  return new Promise((resolve, reject) => {
    const handlers = {
      connection_ack() {
        send({ type: "subscribe", id: "1", payload: operation });
        onOpen();
      },
      ping: () => send({ type: "pong" }),
      pong: () => onDoubt?.(false),
      next: onAnswer,
      error: (errors) => reject(Refused.from(errors)),
      complete: resolve,
    };
    socket.onopen = () => send({ type: "connection_init", payload: bearer(token) });
    socket.onclose = () => reject(unreachable());
    socket.onmessage = ({ data }) => {
      const { type, payload } = JSON.parse(data);
      awaited = clearTimeout(awaited);
      try {
        handlers[type]?.(payload);
      } catch (error) {
        reject(error);
      }
    };
    // A phone that changes network is never told that its old connection is dead.
    function ping() {
      awaited ??= setTimeout(() => reject(unreachable()), PONG_WITHIN_MS);
      if (socket.readyState === WebSocket.OPEN) send({ type: "ping" });
    }
    pinging = setInterval(ping, PING_MS);
    onWaking(() => {
      if (socket.readyState === WebSocket.OPEN) onDoubt?.(true);
      ping();
    }, ended.signal);
    signal?.addEventListener("abort", () => resolve());
  }).finally(() => {
    clearInterval(pinging);
    clearTimeout(awaited);
    ended.abort();
    socket.onmessage = null;
    socket.close();
  });
}
