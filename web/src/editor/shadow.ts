import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";

/**
 * In a shadow root CodeMirror needs no <style> element, which the Content-Security-Policy would refuse.
 * `mount` gives the function that takes the editor down.
 */
export function useShadowRoot(mount: (root: ShadowRoot) => () => void): RefObject<HTMLDivElement | null> {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => (host.current ? mount(host.current.attachShadow({ mode: "open" })) : undefined), []);
  return host;
}
