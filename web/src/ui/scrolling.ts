/** Scrolls `pane`, and nothing around it, so that `element` is in sight. In an embed, `scrollIntoView` would move the host. */
export function bringIntoSight(pane: Element | null, element: Element | null | undefined, margin = 24): void {
  if (!pane || !element) return;
  const [outer, inner] = [pane.getBoundingClientRect(), element.getBoundingClientRect()];
  // Of one that is larger than the pane, the start is shown.
  const distance = (before: number, after: number): number =>
    before < 0 ? before - margin : after > 0 ? Math.min(before - margin, after + margin) : 0;
  pane.scrollBy(
    distance(inner.left - outer.left, inner.right - outer.right),
    distance(inner.top - outer.top, inner.bottom - outer.bottom),
  );
}
