import type { JSX } from "preact";
import type { Arrow, Card, Order, Span } from "../../core/messages";
import { goTo } from "../../editor/Editor";
import { linesIn } from "../../editor/positions";
import { chooseArrow, chooseCard, chooseNothing, chosenArrow, chosenCard } from "../../selection";
import { answer, change } from "../../state";
import { Prose } from "../../ui/Prose";
import { excerptAt } from "../excerpts";
import { lights } from "./lighting";

const longestExcerpt = 300;
const mostListed = 40;

function Source({ span }: { span: Span }): JSX.Element {
  const text = answer.value?.question.workspace.files.find(({ name }) => name === span.file)?.text ?? "";
  return (
    <p>
      <button type="button" class="link" onClick={() => goTo(span)}>
        line {linesIn(text)(span.start)}
      </button>{" "}
      <code>{excerptAt(span, longestExcerpt)}</code>
    </p>
  );
}

function CardLink({ card }: { card: Card | undefined }): JSX.Element {
  return (
    <button type="button" class="link" onClick={() => card && chooseCard(card)}>
      {card?.title}
    </button>
  );
}

function ArrowDetails({ order: { cards }, arrow }: { order: Order; arrow: Arrow }): JSX.Element {
  return (
    <>
      <p class="subject">
        <CardLink card={cards[arrow.to]} /> {arrow.isMissing ? "needs, and does not depend on," : "depends on"}{" "}
        <CardLink card={cards[arrow.from]} />
      </p>
      <Source span={arrow.span} />
      <p>
        <Prose text={arrow.reason} />
      </p>
    </>
  );
}

function CardDetails({ order, card }: { order: Order; card: Card }): JSX.Element {
  const incoming = order.arrows.filter(({ to }) => order.cards[to] === card);
  const { before = 0, after = 0 } = lights.value?.counts ?? {};
  return (
    <>
      <p class="subject">
        <code>{card.description}</code>
      </p>
      <p class="tally">
        <span class="swatch before">{before > 0 ? `It depends on ${before} in all` : "It depends on nothing"}</span>
        <span class="swatch after">
          {after > 0 ? `${after} ${after > 1 ? "depend" : "depends"} on it` : "Nothing depends on it"}
        </span>
        <button type="button" class="link" onClick={() => change({ tab: "values" })}>
          See its body
        </button>
      </p>
      <ul>
        {incoming.slice(0, mostListed).map((arrow, index) => (
          <li key={index}>
            {arrow.isMissing ? "Should depend on " : "Depends on "}
            <button type="button" class="link" onClick={() => chooseArrow(arrow)}>
              {order.cards[arrow.from]?.title}
            </button>
            : <Prose text={arrow.reason} />
          </li>
        ))}
        {incoming.length > mostListed && <li>and {incoming.length - mostListed} more</li>}
      </ul>
    </>
  );
}

/** What the chosen resource depends on, or what made the chosen arrow. */
export function Details({ order }: { order: Order }): JSX.Element | null {
  const [card, arrow] = [chosenCard.value, chosenArrow.value];
  if (!card && !arrow) return null;
  return (
    <section class="details" aria-label={card ? "Chosen resource" : "Chosen dependency"}>
      <button type="button" class="close" aria-label="Choose nothing" onClick={chooseNothing}>
        ×
      </button>
      {card ? <CardDetails order={order} card={card} /> : arrow && <ArrowDetails order={order} arrow={arrow} />}
    </section>
  );
}
