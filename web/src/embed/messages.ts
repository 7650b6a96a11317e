// What passes between the element, in the host's page, and its frame. Both come from one copy of the site.

/** Files come as they were fetched, so that the frame reads them as it does dropped ones. */
export type Content = { link: string } | { files: File[]; options: string | null } | { failure: string };

export type ToFrame = { kind: "content"; content: Content } | { kind: "theme"; theme: string | null };

/** `ready` asks for the content. */
export type ToHost = { kind: "ready" } | { kind: "height"; height: number };
