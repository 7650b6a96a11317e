import { useEffect, useState } from "preact/hooks";
import { core } from "../../core/client";
import type { Account } from "../../core/messages";
import { answer, isPictureStale, isSuperseded } from "../../state";

/** The core's account of a service and a node, for the picture that is shown. */
export function useAccount(service: string | undefined, node: string | undefined): Account | undefined {
  const [held, setHeld] = useState<{ service: string; account: Account } | undefined>(undefined);
  const workspace = isPictureStale.value ? undefined : answer.value?.question.workspace;
  useEffect(() => {
    if (service === undefined || !workspace || isSuperseded(workspace)) return;
    core.call("explainPlacement", workspace, service, node).then(
      (account) => account && setHeld({ service, account }),
      () => setHeld(undefined),
    );
  }, [workspace, service, node]);
  return held?.service === service ? held?.account : undefined;
}
