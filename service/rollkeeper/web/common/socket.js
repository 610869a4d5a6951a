// One GraphQL subscription over graphql-transport-ws.

import { Refused, address, bearer, unreachable } from "./api.js";

const PING_MS = 20_000;

/** Resolves when the subscription ends or `signal` stops it, and rejects when it fails or is dropped. */
export function subscribe(operation, token, { onOpen, onAnswer, signal }) {
  const socket = new WebSocket(address("graphql").replace(/^http/, "ws"), "graphql-transport-ws");
  const send = (message) => socket.send(JSON.stringify(message));
  let pinging;
  let heard = true;
  return new Promise((resolve, reject) => {
    const handlers = {
      connection_ack() {
        send({ type: "subscribe", id: "1", payload: operation });
        onOpen();
      },
      ping: () => send({ type: "pong" }),
      next: onAnswer,
      error: (errors) => reject(Refused.from(errors)),
      complete: resolve,
    };
    socket.onopen = () => send({ type: "connection_init", payload: bearer(token) });
    socket.onclose = () => reject(unreachable());
    socket.onmessage = ({ data }) => {
      const { type, payload } = JSON.parse(data);
      heard = true;
      try {
        handlers[type]?.(payload);
      } catch (error) {
        reject(error);
      }
    };
    // A phone that changes network is never told that its old connection is dead.
    pinging = setInterval(() => {
      if (!heard || socket.readyState !== WebSocket.OPEN) return reject(unreachable());
      heard = false;
      send({ type: "ping" });
    }, PING_MS);
    signal?.addEventListener("abort", () => resolve());
  }).finally(() => {
    clearInterval(pinging);
    socket.onmessage = null;
    socket.close();
  });
}
