// Cuts a card's texts to its width. CSS could, but a clip on each of 800 cards costs the browser 50 ms in every frame.
import type { Card } from "../../core/messages";

// In pixels, as the core measures them.
const [titleCharacter, subtitleCharacter, padding, toggle, icon] = [7.3, 6.2, 20, 26, 18];

/** Text with these is wider than is reckoned here, so its card is clipped after all. */
export const wideCharacter = /[\u2e80-\uffff]/;

const roomOn = ({ width, toggles }: Card): number => width - padding - toggle * toggles.length;

/** It loses its middle, since names tend to differ at their ends. */
export function fittedTitle(card: Card): string {
  const perLine = Math.floor((roomOn(card) - (card.severity ? icon : 0)) / titleCharacter);
  const [whole, most] = [[...card.title], perLine * card.titleLines];
  return whole.length > most
    ? `${whole.slice(0, most >> 1).join("")}…${whole.slice((most >> 1) + 1 - most).join("")}`
    : card.title;
}

export function fittedSubtitle(card: Card): string {
  const most = Math.floor(roomOn(card) / subtitleCharacter);
  return card.subtitle.length > most ? `${card.subtitle.slice(0, most - 1)}…` : card.subtitle;
}
