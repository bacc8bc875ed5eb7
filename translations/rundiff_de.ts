<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="de" sourcelanguage="en">
<context>
    <name>Bisect</name>
    <message>
        <source>%1 alone makes %2 diverge.</source>
        <translation>%1 allein lässt %2 abweichen.</translation>
    </message>
    <message>
        <source>%1 is not reproducible as recorded, so the trials are compared with %2: %3.</source>
        <translation>%1 ist wie aufgezeichnet nicht reproduzierbar, daher werden die Versuche mit %2 verglichen: %3.</translation>
    </message>
    <message>
        <source>%1 make %2 diverge only in combination.</source>
        <translation>%1 lassen %2 nur in Kombination divergieren.</translation>
    </message>
    <message>
        <source>%2 does not diverge from %1, so there is nothing to bisect.</source>
        <translation>%2 divergiert nicht von %1, daher ist keine Bisektion nötig.</translation>
    </message>
    <message>
        <source>Candidates (%1): %2</source>
        <translation>Kandidaten (%1): %2</translation>
    </message>
    <message>
        <source>No divergence from %1 was observed, even in the last environment.</source>
        <translation>Selbst in der letzten Umgebung wurde keine Divergenz von %1 beobachtet.</translation>
    </message>
    <message>
        <source>No rerun can apply these differences: %1.</source>
        <translation>Diese Unterschiede kann keine Wiederholung anwenden: %1.</translation>
    </message>
    <message>
        <source>Run %1 reproduces the divergence at step %2.</source>
        <translation>Der Lauf %1 reproduziert die Abweichung in Schritt %2.</translation>
    </message>
    <message>
        <source>Running trial %1 of about %2: %3</source>
        <translation>Versuch %1 von etwa %2 läuft: %3</translation>
    </message>
    <message>
        <source>Some trials failed or were undecided, so a smaller or earlier cause is possible.</source>
        <translation>Einige Versuche sind fehlgeschlagen oder unklar, daher ist eine kleinere oder frühere Ursache möglich.</translation>
    </message>
    <message>
        <source>The first bad environment is %1.</source>
        <translation>Die erste fehlerhafte Umgebung ist %1.</translation>
    </message>
    <message>
        <source>There is a second cause: %1 also diverges from %2. Bisect these two runs next.</source>
        <translation>Das ist nicht die einzige Ursache: %1 divergiert auch von %2. Als Nächstes eine Bisektion dieser beiden Läufe starten.</translation>
    </message>
    <message>
        <source>Trial %1 cannot run: %2</source>
        <translation>Versuch %1 kann nicht laufen: %2</translation>
    </message>
    <message>
        <source>Trial %1, %2: %3 (%4)</source>
        <translation>Versuch %1, %2: %3 (%4)</translation>
    </message>
    <message>
        <source>Trial %1, %2: %3 (%4, reused)</source>
        <translation>Versuch %1, %2: %3 (%4, wiederverwendet)</translation>
    </message>
    <message>
        <source>Undecided: %1 is not reproducible, so it cannot be the bisection&apos;s baseline.</source>
        <translation>Unklar: %1 ist nicht reproduzierbar und kann daher nicht die Baseline der Bisektion sein.</translation>
    </message>
    <message>
        <source>Undecided: a rerun of %1 with all applicable differences of %2 did not diverge.</source>
        <translation>Unklar: Eine Wiederholung von %1 mit allen anwendbaren Unterschieden von %2 ist nicht divergiert.</translation>
    </message>
    <message>
        <source>Undecided: reruns of %1 fail or log no comparable metric.</source>
        <translation>Unklar: Wiederholungen von %1 schlagen fehl oder protokollieren keine vergleichbare Metrik.</translation>
    </message>
    <message>
        <source>applies %1 to the trials</source>
        <translation>wendet %1 auf die Versuche an</translation>
    </message>
    <message>
        <source>no %1</source>
        <translation>ohne %1</translation>
    </message>
    <message>
        <source>the baseline with %1</source>
        <translation>die Baseline mit %1</translation>
    </message>
    <message>
        <source>unchanged rerun of the baseline</source>
        <translation>Wiederholung der Baseline</translation>
    </message>
</context>
<context>
    <name>Causes</name>
    <message>
        <source>%1 accumulates gradients over %2 micro-batches: the loss must be divided by that count exactly once.</source>
        <translation>%1 akkumuliert Gradienten über %2 Micro-Batches: Der Loss muss genau einmal durch diese Zahl geteilt werden.</translation>
    </message>
    <message>
        <source>%1 and %2 are evaluated on different input values at step %3.</source>
        <translation>%1 und %2 werden in Schritt %3 auf verschiedenen Eingabewerten evaluiert.</translation>
    </message>
    <message>
        <source>%1 and %2 are evaluated with different buffers.</source>
        <translation>%1 und %2 werden mit verschiedenen Buffern evaluiert.</translation>
    </message>
    <message>
        <source>%1 and %2 are evaluated with different weights.</source>
        <translation>%1 und %2 werden mit verschiedenen Gewichten evaluiert.</translation>
    </message>
    <message>
        <source>%1 and %2 have the same weights, but sample different dropout masks or noise from step %3.</source>
        <translation>%1 und %2 haben dieselben Gewichte, ziehen aber ab Schritt %3 verschiedene Dropout-Masken oder verschiedenes Rauschen.</translation>
    </message>
    <message>
        <source>%1 and %2 have the same weights, but their RNG states give different batches from step %3.</source>
        <translation>%1 und %2 haben dieselben Gewichte, aber ihre RNG-Zustände liefern ab Schritt %3 verschiedene Batches.</translation>
    </message>
    <message>
        <source>%1 and %2 load different samples from step %3.</source>
        <translation>%1 und %2 laden ab Schritt %3 verschiedene Samples.</translation>
    </message>
    <message>
        <source>%1 and %2 more</source>
        <translation>%1 und %2 weitere</translation>
    </message>
    <message>
        <source>%1 and %2 receive different input values from step %3.</source>
        <translation>%1 und %2 erhalten ab Schritt %3 verschiedene Eingabewerte.</translation>
    </message>
    <message>
        <source>%1 and %2 sample or augment their data with different random numbers from step %3.</source>
        <translation>%1 und %2 ziehen oder augmentieren ihre Daten ab Schritt %3 mit verschiedenen Zufallszahlen.</translation>
    </message>
    <message>
        <source>%1 and %2 start from different random initial weights.</source>
        <translation>%1 und %2 beginnen mit verschiedenen zufälligen Anfangsgewichten.</translation>
    </message>
    <message>
        <source>%1 and %2 train models of different sizes.</source>
        <translation>%1 und %2 trainieren Modelle verschiedener Größe.</translation>
    </message>
    <message>
        <source>%1 and %2 use different floating-point precision.</source>
        <translation>%1 und %2 verwenden verschiedene Gleitkommapräzision.</translation>
    </message>
    <message>
        <source>%1 and %2 use different weight initialization.</source>
        <translation>%1 und %2 initialisieren ihre Gewichte unterschiedlich.</translation>
    </message>
    <message>
        <source>%1 clips each rank&apos;s gradient shard by its local norm, not by the global norm.</source>
        <translation>%1 begrenzt den Gradienten-Shard jedes Ranks anhand seiner lokalen statt der globalen Norm.</translation>
    </message>
    <message>
        <source>%1 clips gradients by value, per parameter or per micro-batch.</source>
        <translation>%1 begrenzt Gradienten nach Wert, pro Parameter oder pro Micro-Batch.</translation>
    </message>
    <message>
        <source>%1 clips the gradient norm to %2.</source>
        <translation>%1 begrenzt die Gradientennorm auf %2.</translation>
    </message>
    <message>
        <source>%1 computes with stale weights from autocast&apos;s cache.</source>
        <translation>%1 rechnet mit veralteten Gewichten aus dem Autocast-Cache.</translation>
    </message>
    <message>
        <source>%1 differs from step %2, while %3 still matches within rounding error.</source>
        <translation>%1 weicht ab Schritt %2 ab, während %3 weiter bis auf Rundungsfehler übereinstimmt.</translation>
    </message>
    <message>
        <source>%1 does not zero its gradients between optimizer steps.</source>
        <translation>%1 setzt seine Gradienten zwischen den Optimizer-Schritten nicht auf null.</translation>
    </message>
    <message>
        <source>%1 evaluates some samples twice, because its sampler pads the validation set to a multiple of %2 ranks.</source>
        <translation>%1 evaluiert einige Samples doppelt, weil der Sampler die Validierungsdaten auf ein Vielfaches von %2 Ranks auffüllt.</translation>
    </message>
    <message>
        <source>%1 evaluates with %2 in training mode.</source>
        <translation>%1 evaluiert mit %2 im Trainingsmodus.</translation>
    </message>
    <message>
        <source>%1 evaluates with dropout or noise still active in %2.</source>
        <translation>%1 evaluiert, während in %2 noch Dropout oder Rauschen aktiv ist.</translation>
    </message>
    <message>
        <source>%1 has %2 elements in %3 and %4 in %5.</source>
        <translation>%1 hat %2 Elemente in %3 und %4 in %5.</translation>
    </message>
    <message>
        <source>%1 has %2 ranks: gradients must be averaged across them exactly once.</source>
        <translation>%1 hat %2 Ranks: Die Gradienten müssen genau einmal über sie gemittelt werden.</translation>
    </message>
    <message>
        <source>%1 in %2 is %3 times its value in %4 at every step.</source>
        <translation>%1 ist in %2 in jedem Schritt %3-mal so groß wie in %4.</translation>
    </message>
    <message>
        <source>%1 increases by %2 per step in %3 and by %4 in %5.</source>
        <translation>%1 steigt pro Schritt um %2 in %3 und um %4 in %5.</translation>
    </message>
    <message>
        <source>%1 is %2 in %3 and %4 in %5 at step %6.</source>
        <translation>Bei Schritt %6 ist %1 %2 in %3 und %4 in %5.</translation>
    </message>
    <message>
        <source>%1 is %2 in %3 and %4 in %5.</source>
        <translation>%1 ist %2 in %3 und %4 in %5.</translation>
    </message>
    <message>
        <source>%1 is NaN or infinite from step %2 on.</source>
        <translation>%1 ist ab Schritt %2 NaN oder unendlich.</translation>
    </message>
    <message>
        <source>%1 is the number of samples, which suggests a sum reduction in one run and a mean in the other.</source>
        <translation>%1 ist die Zahl der Samples; das deutet auf eine Summe in einem Lauf und einen Mittelwert im anderen hin.</translation>
    </message>
    <message>
        <source>%1 is tied to %2 in %3, but is a separate parameter in %4.</source>
        <translation>%1 ist in %3 an %2 gekoppelt, in %4 aber ein eigener Parameter.</translation>
    </message>
    <message>
        <source>%1 modifies its input in place only in %2.</source>
        <translation>%1 ändert seine Eingabe nur in %2 in-place.</translation>
    </message>
    <message>
        <source>%1 normalizes over %2 samples in %3 and %4 in %5.</source>
        <translation>%1 normalisiert über %2 Samples in %3 und über %4 in %5.</translation>
    </message>
    <message>
        <source>%1 produces NaN or infinity at step %2.</source>
        <translation>%1 erzeugt in Schritt %2 NaN oder Unendlich.</translation>
    </message>
    <message>
        <source>%1 replaces %2 between the optimizer step and the evaluation.</source>
        <translation>%1 ersetzt %2 zwischen dem Optimizer-Schritt und der Evaluierung.</translation>
    </message>
    <message>
        <source>%1 starts at %2 and plateaus at %3 through step %4.</source>
        <translation>%1 beginnt bei %2 und stagniert bis Schritt %4 bei %3.</translation>
    </message>
    <message>
        <source>%1 trains with %2 in eval mode.</source>
        <translation>%1 trainiert mit %2 im Eval-Modus.</translation>
    </message>
    <message>
        <source>%1 updates %2 even in steps where it has no gradient.</source>
        <translation>%1 aktualisiert %2 auch in Schritten ohne Gradienten.</translation>
    </message>
    <message>
        <source>%1 uses the same sample order in every epoch.</source>
        <translation>%1 verwendet in jeder Epoche dieselbe Reihenfolge der Samples.</translation>
    </message>
    <message>
        <source>%1 weights the %2 shards of a batch differently from %3.</source>
        <translation>%1 gewichtet die %2 Shards eines Batches anders als %3.</translation>
    </message>
    <message>
        <source>%1 zeroes its gradients between micro-batches.</source>
        <translation>%1 setzt seine Gradienten zwischen Micro-Batches auf null.</translation>
    </message>
    <message>
        <source>%1: ranks × micro-batches × samples = %2 × %3 × %4.</source>
        <translation>%1: Ranks × Micro-Batches × Samples = %2 × %3 × %4.</translation>
    </message>
    <message>
        <source>%2: %1 differs only in whitespace or in masked secrets.</source>
        <translation>%2: %1 unterscheidet sich nur in Leerraum oder maskierten Geheimnissen.</translation>
    </message>
    <message>
        <source>%2: %1 differs, but its source text is not in this workspace.</source>
        <translation>%2: %1 unterscheidet sich, aber der Quelltext ist nicht in diesem Arbeitsbereich.</translation>
    </message>
    <message>
        <source>%2: %1 differs.</source>
        <translation>%2: %1 unterscheidet sich.</translation>
    </message>
    <message>
        <source>%2: %1 has the same source in both runs.</source>
        <translation>%2: %1 hat in beiden Läufen denselben Quelltext.</translation>
    </message>
    <message>
        <source>%2: %1 is recorded only in %3.</source>
        <translation>%2: %1 ist nur in %3 aufgezeichnet.</translation>
    </message>
    <message>
        <source>A DataLoader&apos;s batch_size is per rank and per micro-batch. Divide the global batch size by the world size and the gradient accumulation steps.</source>
        <translation>batch_size eines DataLoaders gilt pro Rank und pro Micro-Batch. Die globale Batchgröße durch die World Size und die Schritte der Gradientenakkumulation teilen.</translation>
    </message>
    <message>
        <source>A mean of per-shard means is biased when shards have unequal token or sample counts. Sum the loss of each shard and divide by the count of the global batch.</source>
        <translation>Ein Mittelwert aus Shard-Mittelwerten ist verzerrt, wenn die Shards verschieden viele Token oder Samples haben. Den Loss jedes Shards summieren und durch die Anzahl im globalen Batch teilen.</translation>
    </message>
    <message>
        <source>A uniform prediction has cross-entropy ln %1 = %2.</source>
        <translation>Eine gleichverteilte Vorhersage hat die Kreuzentropie ln %1 = %2.</translation>
    </message>
    <message>
        <source>After aligning the steps, all %1 shared values of %2 match, up to step %3.</source>
        <translation>Nach Ausrichtung der Schritte stimmen alle %1 gemeinsamen Werte von %2 überein, bis Schritt %3.</translation>
    </message>
    <message>
        <source>After aligning the steps, the first %1 values of %2 match, up to step %3.</source>
        <translation>Nach Ausrichtung der Schritte stimmen die ersten %1 Werte von %2 überein, bis Schritt %3.</translation>
    </message>
    <message>
        <source>After building the model, seed each rank with seed + rank.</source>
        <translation>Nach dem Erstellen des Modells auf jedem Rank den Seed auf seed + rank setzen.</translation>
    </message>
    <message>
        <source>After step %1, with the same weights, %2 evaluates %3 samples and %4 evaluates %5.</source>
        <translation>Nach Schritt %1 evaluiert %2 mit denselben Gewichten %3 Samples, %4 dagegen %5.</translation>
    </message>
    <message>
        <source>After the optimizer step of step %1, %2 is modified differently.</source>
        <translation>Nach dem Optimizer-Schritt von Schritt %1 wird %2 unterschiedlich verändert.</translation>
    </message>
    <message>
        <source>At step %1 DDP waits for their gradients, so it never all-reduces the other gradients.</source>
        <translation>In Schritt %1 wartet DDP auf ihre Gradienten und führt daher für die übrigen kein All-Reduce aus.</translation>
    </message>
    <message>
        <source>At step %1 its gradient is zero in %2, so momentum and weight decay still apply, and None in %3, so the optimizer skips it.</source>
        <translation>In Schritt %1 ist der Gradient in %2 null, sodass Momentum und Weight Decay weiter wirken, und in %3 None, sodass der Optimizer ihn überspringt.</translation>
    </message>
    <message>
        <source>At step %1 the backward pass produces gradients, but all are zero or None by the optimizer step.</source>
        <translation>In Schritt %1 erzeugt der Backward-Pass Gradienten, aber beim Optimizer-Schritt sind alle null oder None.</translation>
    </message>
    <message>
        <source>At step %1 the backward passes match, but the optimizer receives gradient norm %2 in %3 and %4 in %5.</source>
        <translation>In Schritt %1 stimmen die Backward-Pässe überein, aber der Optimizer erhält die Gradientennorm %2 in %3 und %4 in %5.</translation>
    </message>
    <message>
        <source>At step %1 the backward passes match, so the factor is applied after backward().</source>
        <translation>In Schritt %1 stimmen die Backward-Pässe überein, der Faktor wird also nach backward() angewendet.</translation>
    </message>
    <message>
        <source>At step %1 the gradients match across ranks, but these parameters do not: %2.</source>
        <translation>In Schritt %1 stimmen die Gradienten zwischen den Ranks überein, diese Parameter aber nicht: %2.</translation>
    </message>
    <message>
        <source>At step %1 the gradients match, but the optimizer state differs.</source>
        <translation>In Schritt %1 stimmen die Gradienten überein, aber der Optimizer-Zustand unterscheidet sich.</translation>
    </message>
    <message>
        <source>At step %1 the gradients match, but the optimizers compute different updates.</source>
        <translation>In Schritt %1 stimmen die Gradienten überein, aber die Optimizer berechnen verschiedene Updates.</translation>
    </message>
    <message>
        <source>At step %1 the gradients match, but the weights have different dtypes.</source>
        <translation>In Schritt %1 stimmen die Gradienten überein, aber die Gewichte haben verschiedene Datentypen.</translation>
    </message>
    <message>
        <source>At step %1 the gradients of its ranks and micro-batches have relative weights %2.</source>
        <translation>In Schritt %1 haben die Gradienten der Ranks und Micro-Batches die relativen Gewichte %2.</translation>
    </message>
    <message>
        <source>At step %1 the metric is %2 in %3 and %4 in %5, a ratio of %6.</source>
        <translation>In Schritt %1 ist die Metrik %2 in %3 und %4 in %5, ein Verhältnis von %6.</translation>
    </message>
    <message>
        <source>At step %1 the model outputs match, and the gradient of every parameter is scaled by this factor.</source>
        <translation>In Schritt %1 stimmen die Modellausgaben überein, und der Gradient jedes Parameters ist mit diesem Faktor skaliert.</translation>
    </message>
    <message>
        <source>At step %1 the optimizer receives gradient norm %2 in %3 and %4 in %5.</source>
        <translation>In Schritt %1 erhält der Optimizer die Gradientennorm %2 in %3 und %4 in %5.</translation>
    </message>
    <message>
        <source>At step %1 the optimizer receives the gradient of only the last of %2 backward passes.</source>
        <translation>In Schritt %1 erhält der Optimizer nur den Gradienten des letzten von %2 Backward-Pässen.</translation>
    </message>
    <message>
        <source>At step %1 the optimizer receives the new gradient plus a stale one for %2.</source>
        <translation>In Schritt %1 erhält der Optimizer für %2 den neuen Gradienten plus einen veralteten.</translation>
    </message>
    <message>
        <source>At step %1 the ranks apply different gradients to %2.</source>
        <translation>In Schritt %1 wenden die Ranks verschiedene Gradienten auf %2 an.</translation>
    </message>
    <message>
        <source>At step %1 the recomputed output has relative error %2 against the forward pass, so the gradients belong to another function than the loss.</source>
        <translation>In Schritt %1 hat die neu berechnete Ausgabe gegenüber dem Forward-Pass den relativen Fehler %2, sodass die Gradienten zu einer anderen Funktion gehören als der Loss.</translation>
    </message>
    <message>
        <source>At step %1 the training flag differs for %2.</source>
        <translation>Bei Schritt %1 unterscheidet sich das training-Flag von %2.</translation>
    </message>
    <message>
        <source>At step %1 these parameters receive a gradient in both runs, but are updated only in %2.</source>
        <translation>In Schritt %1 erhalten diese Parameter in beiden Läufen einen Gradienten, werden aber nur in %2 aktualisiert.</translation>
    </message>
    <message>
        <source>At step %1, %2 has a different shape in the two runs.</source>
        <translation>In Schritt %1 hat %2 in den beiden Läufen verschiedene Formen.</translation>
    </message>
    <message>
        <source>At step %1, %2 has relative error %3.</source>
        <translation>In Schritt %1 hat %2 den relativen Fehler %3.</translation>
    </message>
    <message>
        <source>At step %1, %2 has relative error %3; its inputs have %4.</source>
        <translation>In Schritt %1 hat %2 den relativen Fehler %3; die Eingaben haben %4.</translation>
    </message>
    <message>
        <source>At step %1, %2 has relative error %3; the compared tensors before it match.</source>
        <translation>In Schritt %1 hat %2 den relativen Fehler %3; die verglichenen Tensoren davor stimmen überein.</translation>
    </message>
    <message>
        <source>At step %1, %2 is %3 in %4 and %5 in %6.</source>
        <translation>Bei Schritt %1 ist %2 %3 in %4 und %5 in %6.</translation>
    </message>
    <message>
        <source>At step %1, %2 is %3 times as large in %4 as in %5.</source>
        <translation>Bei Schritt %1 ist %2 in %4 %3-mal so groß wie in %5.</translation>
    </message>
    <message>
        <source>At step %1, %2 is zero only in %3.</source>
        <translation>In Schritt %1 ist %2 nur in %3 null.</translation>
    </message>
    <message>
        <source>At step %1, the optimizer state of %2 is loaded, cleared or recreated in only one run.</source>
        <translation>In Schritt %1 wird der Optimizer-Zustand von %2 nur in einem Lauf geladen, geleert oder neu erzeugt.</translation>
    </message>
    <message>
        <source>At step %2, %1 has the learning rate that %3 reaches at step %4: its scheduler advances faster.</source>
        <translation>In Schritt %2 hat %1 die Lernrate, die %3 in Schritt %4 erreicht: Der Scheduler läuft schneller.</translation>
    </message>
    <message>
        <source>At the resume step, %1 jumps from %2 to %3.</source>
        <translation>In diesem Schritt springt %1 von %2 auf %3.</translation>
    </message>
    <message>
        <source>BatchNorm computes its statistics over different shards of the batch.</source>
        <translation>BatchNorm berechnet seine Statistiken über verschiedene Shards des Batches.</translation>
    </message>
    <message>
        <source>BatchNorm statistics are per micro-batch. Use the same micro-batch size, or switch to GroupNorm or LayerNorm.</source>
        <translation>BatchNorm-Statistiken gelten pro Micro-Batch. Dieselbe Micro-Batch-Größe verwenden oder zu GroupNorm oder LayerNorm wechseln.</translation>
    </message>
    <message>
        <source>Before step 0, %1 of %2 parameters differ: %3.</source>
        <translation>Vor Schritt 0 gibt es Unterschiede bei %1 von %2 Parametern: %3.</translation>
    </message>
    <message>
        <source>Before the update of step %1, the optimizer state %2 of %3 has relative error %4.</source>
        <translation>Vor dem Update von Schritt %1 hat der Optimizer-Zustand %2 von %3 den relativen Fehler %4.</translation>
    </message>
    <message>
        <source>Call model.eval() before each evaluation, and model.train() after it and after loading a pretrained model.</source>
        <translation>Vor jeder Evaluation model.eval() aufrufen, danach und nach dem Laden eines vortrainierten Modells model.train().</translation>
    </message>
    <message>
        <source>Call sampler.set_epoch(epoch) before each epoch, and do not reseed the generator.</source>
        <translation>Vor jeder Epoche sampler.set_epoch(epoch) aufrufen und den Seed des Generators nicht neu setzen.</translation>
    </message>
    <message>
        <source>Call the DDP wrapper instead of its .module, run the last micro-batch outside no_sync(), and do not add parameters after wrapping.</source>
        <translation>Den DDP-Wrapper statt seines .module aufrufen, den letzten Micro-Batch außerhalb von no_sync() ausführen und nach dem Einschließen keine Parameter hinzufügen.</translation>
    </message>
    <message>
        <source>Call zero_grad() before backward(), and step() after it.</source>
        <translation>zero_grad() vor backward() aufrufen und step() danach.</translation>
    </message>
    <message>
        <source>Call zero_grad() on each optimizer before the backward pass that computes its gradients.</source>
        <translation>Für jeden Optimizer zero_grad() vor dem Backward-Pass aufrufen, der seine Gradienten berechnet.</translation>
    </message>
    <message>
        <source>Check between the last layer and the loss for a custom backward, a multiplication by 0 or a saturated activation.</source>
        <translation>Zwischen letzter Schicht und Loss auf ein eigenes backward, eine Multiplikation mit 0 oder eine gesättigte Aktivierung prüfen.</translation>
    </message>
    <message>
        <source>Check for a custom backward, a gradient hook, a detach() or a write through .data, and test the module with torch.autograd.gradcheck.</source>
        <translation>Auf ein eigenes backward, einen Gradienten-Hook, ein detach() oder einen Schreibzugriff über .data prüfen und das Modul mit torch.autograd.gradcheck testen.</translation>
    </message>
    <message>
        <source>Check for a detached or overwritten tensor, frozen parameters, dead ReLUs or a learning rate of 0. Trace the run with rundiff record to find the module.</source>
        <translation>Auf einen abgekoppelten oder überschriebenen Tensor, eingefrorene Parameter, tote ReLUs oder eine Lernrate von 0 prüfen. Ein Trace mit rundiff record zeigt das Modul.</translation>
    </message>
    <message>
        <source>Check for a layer that forward() skips, a detach(), no_grad() or requires_grad=False. Freeze or remove parameters that should not be trained.</source>
        <translation>Auf eine Schicht, die forward() überspringt, ein detach(), no_grad() oder requires_grad=False prüfen. Parameter, die nicht trainiert werden sollen, einfrieren oder entfernen.</translation>
    </message>
    <message>
        <source>Check for manual weight decay, clamping, EMA or a checkpoint load outside optimizer.step().</source>
        <translation>Auf manuelles Weight Decay, Clamping, EMA oder das Laden eines Checkpoints außerhalb von optimizer.step() prüfen.</translation>
    </message>
    <message>
        <source>Check that operation for a division by zero, a log or sqrt of zero, or a fully masked attention row. If the values grew beforehand, lower the learning rate or clip gradients.</source>
        <translation>Diese Operation auf eine Division durch null, log oder sqrt von null oder eine vollständig maskierte Attention-Zeile prüfen. Sind die Werte vorher gewachsen, die Lernrate senken oder die Gradienten begrenzen.</translation>
    </message>
    <message>
        <source>Check whether the optimizer is recreated or reloaded, and keep its state and the weights that it updates in the same dtype in both runs.</source>
        <translation>Prüfen, ob der Optimizer neu erzeugt oder geladen wird, und für seinen Zustand und die aktualisierten Gewichte in beiden Läufen denselben Datentyp verwenden.</translation>
    </message>
    <message>
        <source>Checkpoint and restore the model, optimizer, learning rate scheduler, GradScaler, RNG state and data loader position.</source>
        <translation>Modell, Optimizer, Lernraten-Scheduler, GradScaler, RNG-Zustand und Position des DataLoaders im Checkpoint speichern und wiederherstellen.</translation>
    </message>
    <message>
        <source>Clip by the global norm in both runs: with FSDP1 call the model&apos;s clip_grad_norm_(), and with DTensors pass them without to_local().</source>
        <translation>In beiden Läufen anhand der globalen Norm begrenzen: bei FSDP1 clip_grad_norm_() des Modells aufrufen, und DTensors ohne to_local() übergeben.</translation>
    </message>
    <message>
        <source>Compare how gradients are all-reduced, divided or unscaled before the optimizer step.</source>
        <translation>Vergleichen, wie die Gradienten vor dem Optimizer-Schritt per All-Reduce reduziert, geteilt oder zurückskaliert werden.</translation>
    </message>
    <message>
        <source>Compare how the buffer is computed, cast and loaded. A non-persistent buffer is in no checkpoint, and to_empty() leaves it uninitialized.</source>
        <translation>Vergleichen, wie der Buffer berechnet, konvertiert und geladen wird. Ein nicht persistenter Buffer steht in keinem Checkpoint, und to_empty() lässt ihn uninitialisiert.</translation>
    </message>
    <message>
        <source>Compare how the calling code computes %1.</source>
        <translation>Vergleichen, wie der aufrufende Code %1 berechnet.</translation>
    </message>
    <message>
        <source>Compare how the labels are shifted, masked and padded before the loss.</source>
        <translation>Vergleichen, wie die Labels vor dem Loss verschoben, maskiert und aufgefüllt werden.</translation>
    </message>
    <message>
        <source>Compare how the metric is computed and how it is reduced over samples, micro-batches and ranks.</source>
        <translation>Vergleichen, wie die Metrik berechnet und über Samples, Micro-Batches und Ranks reduziert wird.</translation>
    </message>
    <message>
        <source>Compare how the metric is reduced before logging: sum or mean, rank 0 or all ranks, a running average, or division by the gradient accumulation steps.</source>
        <translation>Vergleichen, wie die Metrik vor dem Protokollieren reduziert wird: Summe oder Mittelwert, Rank 0 oder alle Ranks, gleitender Mittelwert oder Division durch die Schritte der Gradientenakkumulation.</translation>
    </message>
    <message>
        <source>Compare how these parameters are initialized, or which checkpoint they are loaded from.</source>
        <translation>Vergleichen, wie diese Parameter initialisiert oder aus welchem Checkpoint sie geladen werden.</translation>
    </message>
    <message>
        <source>Compare the base learning rate, the schedule length and how often scheduler.step() is called.</source>
        <translation>Die Basis-Lernrate, die Länge des Plans und die Häufigkeit von scheduler.step() vergleichen.</translation>
    </message>
    <message>
        <source>Compare the code that swaps in averaged (EMA) or loaded weights for the evaluation, and how that average is updated.</source>
        <translation>Den Code vergleichen, der für die Evaluierung gemittelte (EMA) oder geladene Gewichte einsetzt, und wie dieser Mittelwert aktualisiert wird.</translation>
    </message>
    <message>
        <source>Compare the loss function, its arguments and the terms that are added to it.</source>
        <translation>Die Loss-Funktion, ihre Argumente und die hinzuaddierten Terme vergleichen.</translation>
    </message>
    <message>
        <source>Compare the loss reduction (sum or mean) and any factor that scales the loss.</source>
        <translation>Die Loss-Reduktion (Summe oder Mittelwert) und jeden Faktor vergleichen, der den Loss skaliert.</translation>
    </message>
    <message>
        <source>Compare the model configurations. If the models differ intentionally, compare several seeds of each.</source>
        <translation>Die Modellkonfigurationen vergleichen. Wenn sich die Modelle absichtlich unterscheiden, mehrere Seeds von jedem vergleichen.</translation>
    </message>
    <message>
        <source>Compare the module&apos;s code, its constructor arguments and the version of its package.</source>
        <translation>Den Code des Moduls, seine Konstruktorargumente und die Version seines Pakets vergleichen.</translation>
    </message>
    <message>
        <source>Compare the optimizer classes and parameter groups, and check for optimizer state that is lost when an optimizer is recreated or reloaded.</source>
        <translation>Die Optimizer-Klassen und Parametergruppen vergleichen und prüfen, ob beim Neuerstellen oder Laden eines Optimizers Zustand verloren geht.</translation>
    </message>
    <message>
        <source>Compare the preprocessing, the augmentation and its seeds, and the labels.</source>
        <translation>Die Vorverarbeitung, die Augmentierung samt Seeds und die Labels vergleichen.</translation>
    </message>
    <message>
        <source>Compare the samplers, their seeds and the datasets.</source>
        <translation>Die Sampler, ihre Seeds und die Datensätze vergleichen.</translation>
    </message>
    <message>
        <source>Create the optimizer after the model is complete, and pass it all of model.parameters().</source>
        <translation>Den Optimizer erst erstellen, wenn das Modell vollständig ist, und ihm alle model.parameters() übergeben.</translation>
    </message>
    <message>
        <source>DDP skips the all-reduce while it waits for gradients of unused parameters. Set find_unused_parameters=True.</source>
        <translation>DDP überspringt das All-Reduce, solange es auf Gradienten ungenutzter Parameter wartet. find_unused_parameters=True setzen.</translation>
    </message>
    <message>
        <source>Detected in %1 of %2 run pairs.</source>
        <translation>In %1 von %2 Laufpaaren erkannt.</translation>
    </message>
    <message>
        <source>Disable dropout and noise in both runs to compare them numerically.</source>
        <translation>Dropout und Rauschen in beiden Läufen abschalten, um sie numerisch zu vergleichen.</translation>
    </message>
    <message>
        <source>Enable shuffling in the DataLoader or its sampler.</source>
        <translation>Shuffling im DataLoader oder seinem Sampler einschalten.</translation>
    </message>
    <message>
        <source>Enter torch.autocast once per forward pass, pass cache_enabled=False, or call torch.clear_autocast_cache() after optimizer.step().</source>
        <translation>torch.autocast einmal pro Forward-Pass betreten, cache_enabled=False übergeben oder nach optimizer.step() torch.clear_autocast_cache() aufrufen.</translation>
    </message>
    <message>
        <source>Evaluate on one rank, or drop the padding samples before averaging.</source>
        <translation>Auf einem Rank evaluieren oder die Füll-Samples vor dem Mitteln entfernen.</translation>
    </message>
    <message>
        <source>From step %1 its batches repeat those from step 0.</source>
        <translation>Ab Schritt %1 wiederholen sich die Batches ab Schritt 0.</translation>
    </message>
    <message>
        <source>From step %1 on, the backward pass produces only zero gradients.</source>
        <translation>Ab Schritt %1 erzeugt der Backward-Pass nur Nullgradienten.</translation>
    </message>
    <message>
        <source>From step %1, %2 is %3 in %4 and %5 in %6.</source>
        <translation>Ab Schritt %1 ist %2 %3 in %4 und %5 in %6.</translation>
    </message>
    <message>
        <source>From step %1, these parameters are tied in only one run: %2.</source>
        <translation>Ab Schritt %1 sind diese Parameter nur in einem Lauf gekoppelt: %2.</translation>
    </message>
    <message>
        <source>Further differing attributes and arguments at step %1: %2.</source>
        <translation>Weitere abweichende Attribute und Argumente in Schritt %1: %2.</translation>
    </message>
    <message>
        <source>Give %1 the same value in both runs. Check the constructor&apos;s arguments and defaults, the configuration, and code that assigns it later.</source>
        <translation>%1 in beiden Läufen auf denselben Wert setzen. Argumente und Standardwerte des Konstruktors, die Konfiguration und spätere Zuweisungen prüfen.</translation>
    </message>
    <message>
        <source>Give every rank the same learning rate, schedule and optimizer state.</source>
        <translation>Jedem Rank dieselbe Lernrate, denselben Schedule und denselben Optimizer-Zustand geben.</translation>
    </message>
    <message>
        <source>In %1 one autocast context spans an optimizer step, so it reuses the casts of earlier weights.</source>
        <translation>In %1 umfasst ein Autocast-Kontext einen Optimizer-Schritt und verwendet daher die konvertierten früheren Gewichte wieder.</translation>
    </message>
    <message>
        <source>In %1 the gradient all-reduce adds relative error %2, consistent with 16-bit compression.</source>
        <translation>In %1 fügt das All-Reduce der Gradienten den relativen Fehler %2 hinzu, passend zu einer 16-Bit-Kompression.</translation>
    </message>
    <message>
        <source>In %1 the loss decreases to %2.</source>
        <translation>In %1 sinkt der Loss auf %2.</translation>
    </message>
    <message>
        <source>In %1 these parameters receive a gradient at step %2.</source>
        <translation>In %1 erhalten diese Parameter in Schritt %2 einen Gradienten.</translation>
    </message>
    <message>
        <source>In %1, %2 overwrites in place a tensor that %3 still reads.</source>
        <translation>In %1 überschreibt %2 in-place einen Tensor, den %3 noch liest.</translation>
    </message>
    <message>
        <source>In %1, activation checkpointing recomputes a different output of %2.</source>
        <translation>In %1 ergibt die Neuberechnung beim Activation Checkpointing eine andere Ausgabe von %2.</translation>
    </message>
    <message>
        <source>In %1, autocast is %2 in %3 and %4 in %5.</source>
        <translation>In %1 ist Autocast %2 in %3 und %4 in %5.</translation>
    </message>
    <message>
        <source>Its gradient norm never exceeds the clipping threshold, while %1 has a gradient norm of %2 at step %3.</source>
        <translation>Die Gradientennorm überschreitet diesen Wert nie, während %1 in Schritt %3 eine Norm von %2 anwendet.</translation>
    </message>
    <message>
        <source>Log both runs against optimizer steps, not batches, per-optimizer calls or samples. Check any step limit or schedule that reads this counter.</source>
        <translation>Beide Läufe nach Optimizer-Schritten protokollieren, nicht nach Batches, Aufrufen einzelner Optimizer oder Samples. Jedes Schrittlimit und jeden Plan prüfen, der diesen Zähler liest.</translation>
    </message>
    <message>
        <source>Look for code that consumes random numbers in only one run: a sanity check, an evaluation, an extra DataLoader iteration or a second model. Wrap it in torch.random.fork_rng(), or give the DataLoader its own generator.</source>
        <translation>Nach Code suchen, der nur in einem Lauf Zufallszahlen verbraucht: ein Sanity Check, eine Evaluation, eine zusätzliche DataLoader-Iteration oder ein zweites Modell. Ihn in torch.random.fork_rng() einschließen oder dem DataLoader einen eigenen Generator geben.</translation>
    </message>
    <message>
        <source>Neither run sets a seed.</source>
        <translation>Keiner der Läufe setzt einen Seed.</translation>
    </message>
    <message>
        <source>No gradient reaches %1 in %2.</source>
        <translation>In %2 erreicht kein Gradient %1.</translation>
    </message>
    <message>
        <source>No optimizer of %1 updates %2.</source>
        <translation>Kein Optimizer von %1 aktualisiert %2.</translation>
    </message>
    <message>
        <source>No setting exposes this region. Change the script to call it without compilation, scripting or graph capture, and record both runs again.</source>
        <translation>Keine Einstellung legt diesen Bereich offen. Das Skript so ändern, dass es ihn ohne Kompilierung, Scripting oder Graph-Capture aufruft, und beide Läufe erneut aufzeichnen.</translation>
    </message>
    <message>
        <source>Not compared: %1 has no record of the attributes, arguments and source code of %2.</source>
        <translation>Nicht verglichen: %1 enthält keine Aufzeichnung der Attribute, der Argumente und des Quelltexts von %2.</translation>
    </message>
    <message>
        <source>Not compared: %1 has weights or other tensors that are not traced.</source>
        <translation>Nicht verglichen: %1 hat Gewichte oder andere Tensoren, die nicht aufgezeichnet werden.</translation>
    </message>
    <message>
        <source>Not compared: only %1 records these tensor arguments of %2: %3.</source>
        <translation>Nicht verglichen: Nur %1 zeichnet diese Tensor-Argumente von %2 auf: %3.</translation>
    </message>
    <message>
        <source>Not compared: the tensors inside %1, which is compiled, scripted or captured. Any of its submodules may cause the error.</source>
        <translation>Nicht verglichen: die Tensoren innerhalb von %1, das kompiliert, geskriptet oder als Graph erfasst ist. Jedes Untermodul kann den Fehler verursachen.</translation>
    </message>
    <message>
        <source>Not compared: the weights that this evaluation uses.</source>
        <translation>Nicht verglichen: die Gewichte, die diese Evaluierung verwendet.</translation>
    </message>
    <message>
        <source>Only %1 consumes random numbers in that module.</source>
        <translation>Nur %1 verbraucht in diesem Modul Zufallszahlen.</translation>
    </message>
    <message>
        <source>Only %1 has these parameters: %2.</source>
        <translation>Nur %1 hat diese Parameter: %2.</translation>
    </message>
    <message>
        <source>Only %5 passes the argument %1 to %2.</source>
        <translation>Nur %5 übergibt das Argument %1 an %2.</translation>
    </message>
    <message>
        <source>Padding samples added by the sampler: %1.</source>
        <translation>Vom Sampler hinzugefügte Füll-Samples: %1.</translation>
    </message>
    <message>
        <source>Pass the same %1 in both runs. Compare the calling code, and the collate function if the argument comes from the batch.</source>
        <translation>%1 in beiden Läufen gleich übergeben. Den aufrufenden Code vergleichen, und die Collate-Funktion, falls das Argument aus dem Batch stammt.</translation>
    </message>
    <message>
        <source>Pass the same set_to_none to zero_grad() in both runs. Its default changed in PyTorch 2.0.</source>
        <translation>In beiden Läufen dasselbe set_to_none an zero_grad() übergeben. Der Standardwert hat sich in PyTorch 2.0 geändert.</translation>
    </message>
    <message>
        <source>Pass training=self.training to F.dropout, set attention&apos;s dropout_p to 0 in eval mode, and do not construct modules inside forward().</source>
        <translation>training=self.training an F.dropout übergeben, dropout_p der Attention im Eval-Modus auf 0 setzen und keine Module in forward() erzeugen.</translation>
    </message>
    <message>
        <source>Rerun %1 with a lower learning rate, gradient clipping or fp32 precision.</source>
        <translation>%1 mit niedrigerer Lernrate, Gradient Clipping oder fp32-Präzision wiederholen.</translation>
    </message>
    <message>
        <source>Rerun %1 with the learning rate and schedule of %2.</source>
        <translation>%1 mit der Lernrate und dem Lernratenplan von %2 wiederholen.</translation>
    </message>
    <message>
        <source>Rerun with a full trace of the divergent step, and compare again.</source>
        <translation>Mit vollständigem Trace des abweichenden Schritts wiederholen und erneut vergleichen.</translation>
    </message>
    <message>
        <source>Rerun with the region&apos;s submodules traced, and compare again. If only compile=false or compile=aot_eager removes the divergence, the compiler causes it.</source>
        <translation>Mit aufgezeichneten Untermodulen des Bereichs wiederholen und erneut vergleichen. Wenn erst compile=false oder compile=aot_eager die Abweichung beseitigt, verursacht sie der Compiler.</translation>
    </message>
    <message>
        <source>Restore everything that the checkpointed code reads before it is recomputed: the RNG state (preserve_rng_state=True), custom generators, counters, caches and the train/eval mode.</source>
        <translation>Vor der Neuberechnung alles wiederherstellen, was der Code im Checkpoint liest: den RNG-Zustand (preserve_rng_state=True), eigene Generatoren, Zähler, Caches und den Train/Eval-Modus.</translation>
    </message>
    <message>
        <source>Run both at the same precision to check for other differences. To measure the effect of the precision, compare several seeds of each.</source>
        <translation>Beide mit derselben Präzision ausführen, um weitere Unterschiede zu finden. Um die Wirkung der Präzision zu messen, je mehrere Seeds vergleichen.</translation>
    </message>
    <message>
        <source>Seed every RNG, including those of DataLoader workers, and call torch.use_deterministic_algorithms(True). Then run twice and compare.</source>
        <translation>Für jeden Zufallsgenerator einen Seed setzen, auch in den DataLoader-Workern, und torch.use_deterministic_algorithms(True) aufrufen. Dann zweimal ausführen und vergleichen.</translation>
    </message>
    <message>
        <source>Set find_unused_parameters=True, or freeze or remove these parameters.</source>
        <translation>find_unused_parameters=True setzen oder diese Parameter einfrieren oder entfernen.</translation>
    </message>
    <message>
        <source>Set inplace=False on the module, or pass it a clone of the tensor.</source>
        <translation>Am Modul inplace=False setzen oder ihm eine Kopie des Tensors übergeben.</translation>
    </message>
    <message>
        <source>Set same_batches=true to give both runs the same sample order.</source>
        <translation>Mit same_batches=true erhalten beide Läufe dieselbe Reihenfolge der Samples.</translation>
    </message>
    <message>
        <source>Suspected (the step has only per-phase summaries): %1</source>
        <translation>Verdacht (der Schritt hat nur Zusammenfassungen pro Phase): %1</translation>
    </message>
    <message>
        <source>Suspected: %1</source>
        <translation>Verdacht: %1</translation>
    </message>
    <message>
        <source>Suspected: %1 did not restore all training state when it resumed at step %2.</source>
        <translation>Verdacht: %1 hat beim Fortsetzen in Schritt %2 nicht den gesamten Trainingszustand wiederhergestellt.</translation>
    </message>
    <message>
        <source>Suspected: %1 is logged differently, but the training is equivalent.</source>
        <translation>Verdacht: %1 wird unterschiedlich protokolliert, das Training ist aber gleichwertig.</translation>
    </message>
    <message>
        <source>Suspected: %1 is not learning. Its loss stays at %2.</source>
        <translation>Verdacht: %1 lernt nicht. Der Loss bleibt bei %2.</translation>
    </message>
    <message>
        <source>Suspected: %1 is not learning. Its loss stays at ln %2, the chance level for %2 classes.</source>
        <translation>Verdacht: %1 lernt nicht. Der Loss bleibt bei ln %2, dem Zufallsniveau für %2 Klassen.</translation>
    </message>
    <message>
        <source>Suspected: the global batch size of %1 is %2 times that of %3.</source>
        <translation>Verdacht: Die globale Batchgröße von %1 ist %2-mal so groß wie die von %3.</translation>
    </message>
    <message>
        <source>Suspected: the learning rate differs from step %1.</source>
        <translation>Verdacht: Die Lernrate unterscheidet sich ab Schritt %1.</translation>
    </message>
    <message>
        <source>Suspected: the runs are configured with different learning rates.</source>
        <translation>Verdacht: Die Läufe sind mit verschiedenen Lernraten konfiguriert.</translation>
    </message>
    <message>
        <source>TF32 is enabled only in %1.</source>
        <translation>TF32 ist nur in %1 eingeschaltet.</translation>
    </message>
    <message>
        <source>The %1 ranks of %2 are out of sync from step %3.</source>
        <translation>Die %1 Ranks von %2 sind ab Schritt %3 nicht mehr synchron.</translation>
    </message>
    <message>
        <source>The RNG state is identical across ranks in %1 of %2 steps.</source>
        <translation>Der RNG-Zustand ist in %1 von %2 Schritten auf allen Ranks identisch.</translation>
    </message>
    <message>
        <source>The RNG states differ at the start of step %1.</source>
        <translation>Die RNG-Zustände unterscheiden sich zu Beginn von Schritt %1.</translation>
    </message>
    <message>
        <source>The RNG states match at the start of step %1, but the sampled values differ within it.</source>
        <translation>Die RNG-Zustände stimmen zu Beginn von Schritt %1 überein, aber die darin gezogenen Werte unterscheiden sich.</translation>
    </message>
    <message>
        <source>The argument %1 of %2 also differs: %3 → %4.</source>
        <translation>Auch das Argument %1 von %2 unterscheidet sich: %3 → %4.</translation>
    </message>
    <message>
        <source>The argument %1 of %2 differs: %3 → %4.</source>
        <translation>Das Argument %1 von %2 unterscheidet sich: %3 → %4.</translation>
    </message>
    <message>
        <source>The argument %1 of %2 has different values, computed in %3.</source>
        <translation>Das Argument %1 von %2 hat verschiedene Werte, berechnet in %3.</translation>
    </message>
    <message>
        <source>The attribute %1 of %2 also differs: %3 → %4.</source>
        <translation>Auch das Attribut %1 von %2 unterscheidet sich: %3 → %4.</translation>
    </message>
    <message>
        <source>The attribute %1 of %2 differs: %3 → %4.</source>
        <translation>Das Attribut %1 von %2 unterscheidet sich: %3 → %4.</translation>
    </message>
    <message>
        <source>The batches are bitwise identical across ranks in %1 of %2 steps.</source>
        <translation>Die Batches sind in %1 von %2 Schritten auf allen Ranks bitgleich.</translation>
    </message>
    <message>
        <source>The buffer %1 differs before step 0.</source>
        <translation>Der Buffer %1 unterscheidet sich vor Schritt 0.</translation>
    </message>
    <message>
        <source>The class of %1 is %2 in %3 and %4 in %5.</source>
        <translation>Die Klasse von %1 ist %2 in %3 und %4 in %5.</translation>
    </message>
    <message>
        <source>The curves diverge early in training. The actual learning rate is not logged by both runs.</source>
        <translation>Die Kurven divergieren früh im Training. Die tatsächliche Lernrate wird nicht von beiden Läufen protokolliert.</translation>
    </message>
    <message>
        <source>The dtype of %1 is %2 in %3 and %4 in %5.</source>
        <translation>%1: Der dtype ist %2 in %3 und %4 in %5.</translation>
    </message>
    <message>
        <source>The factor is a power of two, which suggests a loss scale that was not removed.</source>
        <translation>Der Faktor ist eine Zweierpotenz; das deutet auf eine nicht entfernte Loss-Skalierung hin.</translation>
    </message>
    <message>
        <source>The first non-finite tensor is %1.</source>
        <translation>Der erste nicht endliche Tensor ist %1.</translation>
    </message>
    <message>
        <source>The first tensor that depends on the RNG is %1.</source>
        <translation>Der erste vom Zufallsgenerator abhängige Tensor ist %1.</translation>
    </message>
    <message>
        <source>The forward pass differs during evaluation, in %1.</source>
        <translation>Der Forward-Pass unterscheidet sich bei der Evaluation, Ort: %1.</translation>
    </message>
    <message>
        <source>The forward pass differs in %1.</source>
        <translation>Der Forward-Pass unterscheidet sich, Ort: %1.</translation>
    </message>
    <message>
        <source>The forward pass differs.</source>
        <translation>Der Forward-Pass unterscheidet sich.</translation>
    </message>
    <message>
        <source>The forward pass matches, but the backward pass differs.</source>
        <translation>Der Forward-Pass stimmt überein, aber der Backward-Pass unterscheidet sich.</translation>
    </message>
    <message>
        <source>The forward pass matches, but the backward pass of %1 differs.</source>
        <translation>Der Forward-Pass stimmt überein, aber der Backward-Pass von %1 unterscheidet sich.</translation>
    </message>
    <message>
        <source>The global batch size is %1 in %2 and %3 in %4.</source>
        <translation>Die globale Batchgröße ist %1 in %2 und %3 in %4.</translation>
    </message>
    <message>
        <source>The gradient values are about %1, which underflows in float16 without loss scaling.</source>
        <translation>Die Gradientenwerte liegen bei etwa %1, was in float16 ohne Loss-Skalierung zu Unterlauf führt.</translation>
    </message>
    <message>
        <source>The gradients of %1 are %2 times those of %3.</source>
        <translation>Die Gradienten von %1 sind %2-mal so groß wie die von %3.</translation>
    </message>
    <message>
        <source>The gradients of %4 in %1 are %2 times those in %3.</source>
        <translation>Die Gradienten von %4 sind in %1 %2-mal so groß wie in %3.</translation>
    </message>
    <message>
        <source>The learning rate differs from step %1.</source>
        <translation>Die Lernrate unterscheidet sich ab Schritt %1.</translation>
    </message>
    <message>
        <source>The log has a pause of %1 s before step %2; the next longest is %3 s.</source>
        <translation>Das Log hat vor Schritt %2 eine Pause von %1 s; die nächstlängste dauert %3 s.</translation>
    </message>
    <message>
        <source>The log starts at step %1.</source>
        <translation>Das Log beginnt bei Schritt %1.</translation>
    </message>
    <message>
        <source>The logged step counter rewinds to step %1.</source>
        <translation>Der protokollierte Schrittzähler springt auf Schritt %1 zurück.</translation>
    </message>
    <message>
        <source>The loss is computed differently.</source>
        <translation>Der Loss wird unterschiedlich berechnet.</translation>
    </message>
    <message>
        <source>The loss of %1 becomes NaN or infinite at step %2.</source>
        <translation>Der Loss von %1 wird in Schritt %2 NaN oder unendlich.</translation>
    </message>
    <message>
        <source>The loss receives different labels.</source>
        <translation>Der Loss erhält verschiedene Labels.</translation>
    </message>
    <message>
        <source>The model outputs match, but the loss has relative error %1.</source>
        <translation>Die Modellausgaben stimmen überein, aber der Loss hat den relativen Fehler %1.</translation>
    </message>
    <message>
        <source>The module consumes random numbers.</source>
        <translation>Das Modul verbraucht Zufallszahlen.</translation>
    </message>
    <message>
        <source>The module&apos;s inputs already differ by rounding error, which hides the effect of this attribute.</source>
        <translation>Die Eingaben des Moduls unterscheiden sich bereits um Rundungsfehler, was die Wirkung dieses Attributs verdeckt.</translation>
    </message>
    <message>
        <source>The module&apos;s recorded inputs are identical: tensors, weights, attributes, arguments and precision.</source>
        <translation>Die aufgezeichneten Eingaben des Moduls sind identisch: Tensoren, Gewichte, Attribute, Argumente und Genauigkeit.</translation>
    </message>
    <message>
        <source>The norm in %1 stays within %2, the limit times the square root of its %3 shards.</source>
        <translation>Die Norm in %1 bleibt innerhalb von %2, dem Grenzwert mal der Wurzel aus den %3 Shards.</translation>
    </message>
    <message>
        <source>The norm of %1 is %2 in %3 and %4 in %5.</source>
        <translation>Die Norm von %1 ist %2 in %3 und %4 in %5.</translation>
    </message>
    <message>
        <source>The optimizer of %1 receives no gradients.</source>
        <translation>Der Optimizer von %1 erhält keine Gradienten.</translation>
    </message>
    <message>
        <source>The optimizer state %1 of %2 has the dtype %3 in %4 and %5 in %6.</source>
        <translation>Der Optimizer-Zustand %1 von %2 hat den Datentyp %3 in %4 und %5 in %6.</translation>
    </message>
    <message>
        <source>The other run needs it too: %1</source>
        <translation>Der andere Lauf braucht das ebenfalls: %1</translation>
    </message>
    <message>
        <source>The ranks of %1 sample the same dropout masks or noise.</source>
        <translation>Die Ranks von %1 ziehen dieselben Dropout-Masken oder dasselbe Rauschen.</translation>
    </message>
    <message>
        <source>The ranks of %1 train on the same batches.</source>
        <translation>Die Ranks von %1 trainieren auf denselben Batches.</translation>
    </message>
    <message>
        <source>The ranks start from different initial weights.</source>
        <translation>Die Ranks beginnen mit verschiedenen Anfangsgewichten.</translation>
    </message>
    <message>
        <source>The recorded code, scalar attributes and arguments match. Global variables, hooks, other objects and library kernels are not recorded.</source>
        <translation>Der aufgezeichnete Code, die skalaren Attribute und die Argumente stimmen überein. Globale Variablen, Hooks, andere Objekte und Bibliotheks-Kernel werden nicht aufgezeichnet.</translation>
    </message>
    <message>
        <source>The recorded settings, package versions and hardware are identical.</source>
        <translation>Die aufgezeichneten Einstellungen, Paketversionen und die Hardware sind identisch.</translation>
    </message>
    <message>
        <source>The run diverges from %1 at the resume step.</source>
        <translation>Der Lauf divergiert in diesem Schritt von %1.</translation>
    </message>
    <message>
        <source>The runs use different rank or micro-batch counts, and each shard samples its own random numbers.</source>
        <translation>Die Läufe haben verschieden viele Ranks oder Micro-Batches, und jeder Shard zieht eigene Zufallszahlen.</translation>
    </message>
    <message>
        <source>The same hyperparameters are assigned to different parameter groups.</source>
        <translation>Dieselben Hyperparameter sind verschiedenen Parametergruppen zugeordnet.</translation>
    </message>
    <message>
        <source>The same metric is finite at the end of %1.</source>
        <translation>Dieselbe Metrik ist am Ende von %1 endlich.</translation>
    </message>
    <message>
        <source>The sample indices are identical.</source>
        <translation>Die Sample-Indizes sind identisch.</translation>
    </message>
    <message>
        <source>The step counters differ: %1 logs at step %2 the value that %3 logs at step n.</source>
        <translation>Die Schrittzähler unterscheiden sich: %1 protokolliert in Schritt %2 den Wert, den %3 in Schritt n protokolliert.</translation>
    </message>
    <message>
        <source>The step has only per-phase summaries, so the first non-finite tensor is unknown.</source>
        <translation>Dieser Schritt hat nur Zusammenfassungen pro Phase, daher ist der erste nicht endliche Tensor unbekannt.</translation>
    </message>
    <message>
        <source>The training flags match, but only %1 consumes random numbers in that module.</source>
        <translation>Die training-Flags stimmen überein, aber nur %1 verbraucht in diesem Modul Zufallszahlen.</translation>
    </message>
    <message>
        <source>The training is equivalent. Only the logged value of %1 differs.</source>
        <translation>Das Training ist gleichwertig. Nur der protokollierte Wert von %1 unterscheidet sich.</translation>
    </message>
    <message>
        <source>The update of %1 has relative error %2.</source>
        <translation>Das Update von %1 hat den relativen Fehler %2.</translation>
    </message>
    <message>
        <source>The weights differ across ranks after %1 of %2 steps.</source>
        <translation>Die Gewichte unterscheiden sich nach %1 von %2 Schritten zwischen den Ranks.</translation>
    </message>
    <message>
        <source>The weights of %1 have different layouts, so only their norms are compared.</source>
        <translation>Die Gewichte von %1 haben verschiedene Layouts, daher werden nur ihre Normen verglichen.</translation>
    </message>
    <message>
        <source>These parameters are in an optimizer, but receive no gradient in any fully traced step.</source>
        <translation>Diese Parameter gehören zu einem Optimizer, erhalten aber in keinem vollständig aufgezeichneten Schritt einen Gradienten.</translation>
    </message>
    <message>
        <source>These parameters have %1 elements in total.</source>
        <translation>Diese Parameter haben insgesamt %1 Elemente.</translation>
    </message>
    <message>
        <source>Tie the weights again after to_empty(), load_state_dict(assign=True), resizing or sharding, and before the optimizer is created.</source>
        <translation>Die Gewichte nach to_empty(), load_state_dict(assign=True), Größenänderung oder Sharding erneut koppeln, bevor der Optimizer erzeugt wird.</translation>
    </message>
    <message>
        <source>To compare step by step, use the same seed in both runs and build the model before any other code consumes random numbers.</source>
        <translation>Für einen schrittweisen Vergleich in beiden Läufen denselben Seed verwenden und das Modell erstellen, bevor anderer Code Zufallszahlen verbraucht.</translation>
    </message>
    <message>
        <source>Training is nondeterministic: with identical settings, %1 differs from %2 from step %3.</source>
        <translation>Das Training ist nicht deterministisch: Bei gleichen Einstellungen weicht %1 ab Schritt %3 von %2 ab.</translation>
    </message>
    <message>
        <source>Use SyncBatchNorm to compute the statistics across all ranks.</source>
        <translation>SyncBatchNorm verwenden, um die Statistiken über alle Ranks zu berechnen.</translation>
    </message>
    <message>
        <source>Use a DistributedSampler with each process&apos;s own rank, or shard the IterableDataset by rank.</source>
        <translation>Einen DistributedSampler mit dem jeweiligen Rank des Prozesses verwenden oder das IterableDataset nach Rank aufteilen.</translation>
    </message>
    <message>
        <source>Use the same global batch size in both runs: per-rank batch size × world size × gradient accumulation steps.</source>
        <translation>In beiden Läufen dieselbe globale Batchgröße verwenden: Batchgröße pro Rank × World Size × Schritte der Gradientenakkumulation.</translation>
    </message>
    <message>
        <source>Use the same gradient clipping in both runs, once per optimizer step. With a GradScaler, call unscale_() first.</source>
        <translation>In beiden Läufen dasselbe Gradient Clipping verwenden, einmal pro Optimizer-Schritt. Mit einem GradScaler zuerst unscale_() aufrufen.</translation>
    </message>
    <message>
        <source>Use the same optimizer and hyperparameters in both runs.</source>
        <translation>In beiden Läufen denselben Optimizer und dieselben Hyperparameter verwenden.</translation>
    </message>
    <message>
        <source>Use the same step convention in both runs: 0-based or 1-based, logged before or after the optimizer step.</source>
        <translation>In beiden Läufen die Schritte gleich zählen: ab 0 oder ab 1, protokolliert vor oder nach dem Optimizer-Schritt.</translation>
    </message>
    <message>
        <source>With gradient accumulation, call zero_grad() once per optimizer step.</source>
        <translation>Bei Gradientenakkumulation zero_grad() einmal pro Optimizer-Schritt aufrufen.</translation>
    </message>
    <message>
        <source>Wrap the model in DistributedDataParallel, or broadcast the weights of rank 0.</source>
        <translation>Das Modell in DistributedDataParallel einschließen oder die Gewichte von Rank 0 per Broadcast verteilen.</translation>
    </message>
    <message>
        <source>find_unused_parameters is %1 in %2.</source>
        <translation>find_unused_parameters ist %1 in %2.</translation>
    </message>
    <message>
        <source>module %1</source>
        <translation>Modul %1</translation>
    </message>
    <message>
        <source>tensor %1 of the batch</source>
        <translation>Tensor %1 des Batches</translation>
    </message>
    <message>
        <source>the code outside all modules</source>
        <translation>‹Code außerhalb aller Module›</translation>
    </message>
    <message>
        <source>the gradient of %1</source>
        <translation>der Gradient von %1</translation>
    </message>
    <message>
        <source>the input gradient of %1</source>
        <translation>der Eingabegradient von %1</translation>
    </message>
    <message>
        <source>the input of %1</source>
        <translation>die Eingabe von %1</translation>
    </message>
    <message>
        <source>the label tensor</source>
        <translation>der Label-Tensor</translation>
    </message>
    <message>
        <source>the loss</source>
        <translation>der Loss</translation>
    </message>
    <message>
        <source>the output gradient of %1</source>
        <translation>der Ausgabegradient von %1</translation>
    </message>
    <message>
        <source>the output of %1</source>
        <translation>die Ausgabe von %1</translation>
    </message>
    <message>
        <source>the per-phase summary</source>
        <translation>die Zusammenfassung der Phase</translation>
    </message>
    <message>
        <source>the root module</source>
        <translation>‹Wurzelmodul›</translation>
    </message>
    <message>
        <source>the tensor of sample indices</source>
        <translation>der Tensor der Sample-Indizes</translation>
    </message>
    <message>
        <source>… further lines of the diff: %1</source>
        <translation>… weitere Zeilen des Diffs: %1</translation>
    </message>
</context>
<context>
    <name>Chart</name>
    <message>
        <source>B − A</source>
        <translation>B − A</translation>
    </message>
    <message>
        <source>diverges at %1</source>
        <translation>Abweichung bei %1</translation>
    </message>
    <message>
        <source>first differs at %1</source>
        <translation>erster Unterschied bei %1</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>Schritt %1</translation>
    </message>
    <message>
        <source>traced step %1</source>
        <translation>Trace-Schritt %1</translation>
    </message>
</context>
<context>
    <name>ChartExport</name>
    <message>
        <source>%1: the file extension must be .png, .svg or .pdf.</source>
        <translation>%1: Die Dateiendung muss .png, .svg oder .pdf sein.</translation>
    </message>
    <message>
        <source>Cannot allocate an image of %1x%2 pixels. Reduce the size or plot fewer metrics.</source>
        <translation>Für ein Bild mit %1x%2 Pixeln reicht der Speicher nicht. Die Größe verringern oder weniger Metriken zeichnen.</translation>
    </message>
    <message>
        <source>PDF document (*.pdf)</source>
        <translation>PDF-Dokument (*.pdf)</translation>
    </message>
    <message>
        <source>PNG image (*.png)</source>
        <translation>PNG-Bild (*.png)</translation>
    </message>
    <message>
        <source>SVG image (*.svg)</source>
        <translation>SVG-Bild (*.svg)</translation>
    </message>
    <message>
        <source>The image size %1x%2 is too small for these charts. Increase --size or plot fewer metrics.</source>
        <translation>Die Bildgröße %1x%2 ist zu klein für diese Diagramme. --size erhöhen oder weniger Metriken zeichnen.</translation>
    </message>
</context>
<context>
    <name>Compare</name>
    <message>
        <source>%1 (+%2)</source>
        <translation>%1 (+%2)</translation>
    </message>
    <message>
        <source>%1 has no metric &quot;%2&quot;. Available metrics: %3.</source>
        <translation>%1 hat keine Metrik „%2“. Verfügbare Metriken: %3.</translation>
    </message>
    <message>
        <source>%1 is listed twice. Pass each run only once, since each counts as one seed.</source>
        <translation>%1 ist doppelt angegeben. Jeder Lauf darf nur einmal vorkommen, da er als ein Seed zählt.</translation>
    </message>
    <message>
        <source>--map needs traced runs, but %1 has no trace. Use `rundiff record`.</source>
        <translation>--map benötigt Läufe mit Trace, aber %1 hat keinen. `rundiff record` verwenden.</translation>
    </message>
    <message>
        <source>Invalid --map &quot;%1&quot;: expected A=B, where A is a module of the baseline and B a module of the other run.</source>
        <translation>Ungültiges --map „%1“: Erwartet wird A=B, wobei A ein Modul der Baseline und B ein Modul des anderen Laufs ist.</translation>
    </message>
    <message>
        <source>Invalid --map &quot;%1&quot;: one of its modules is already mapped.</source>
        <translation>Ungültiges --map „%1“: Eines seiner Module ist bereits zugeordnet.</translation>
    </message>
    <message>
        <source>Invalid --map: %1 has no module &quot;%2&quot;. Its modules include: %3.</source>
        <translation>Ungültiges --map: %1 hat kein Modul „%2“. Zu seinen Modulen gehören: %3.</translation>
    </message>
    <message>
        <source>Metric &quot;%1&quot; is not logged over a common step range by all runs.</source>
        <translation>Nicht jeder Lauf hat eine Metrik „%1“ über dieselben Schritte.</translation>
    </message>
    <message>
        <source>Nothing to compare: %1 and %2 never logged a loss or quality metric at the same step.</source>
        <translation>Nichts zu vergleichen: %1 und %2 haben nie eine Loss- oder Qualitätsmetrik beim selben Schritt geloggt.</translation>
    </message>
    <message>
        <source>Nothing to compare: %1 and %2 share no loss or quality metric. %1 has: %3. %2 has: %4.</source>
        <translation>Nichts zu vergleichen: %1 und %2 haben keine Loss- oder Qualitätsmetrik gemeinsam. %1 hat: %3. %2 hat: %4.</translation>
    </message>
    <message>
        <source>Nothing to compare: %1 is logged by epoch, and %2 is logged by step.</source>
        <translation>Nichts zu vergleichen: %1 ist nach Epochen protokolliert, %2 nach Schritten.</translation>
    </message>
    <message>
        <source>Nothing to compare: no loss or quality metric is in every run over the same steps.</source>
        <translation>Nichts zu vergleichen: Keine Loss- oder Qualitätsmetrik liegt in jedem Lauf über dieselben Schritte vor.</translation>
    </message>
    <message>
        <source>Nothing to compare: there is no loss or quality metric in %1.</source>
        <translation>Nichts zu vergleichen: In %1 gibt es weder einen Loss noch eine Qualitätsmetrik.</translation>
    </message>
    <message>
        <source>no measured values</source>
        <translation>keine Messwerte</translation>
    </message>
</context>
<context>
    <name>Dialogs</name>
    <message>
        <source>Choose a directory</source>
        <translation>Verzeichnis wählen</translation>
    </message>
    <message>
        <source>Color</source>
        <translation>Farbe</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>Speichern</translation>
    </message>
</context>
<context>
    <name>FormDialog</name>
    <message>
        <source>Allow and Run</source>
        <translation>Erlauben und ausführen</translation>
    </message>
    <message>
        <source>Command</source>
        <translation>Befehl</translation>
    </message>
    <message>
        <source>Confirm Rerun</source>
        <translation>Wiederholung bestätigen</translation>
    </message>
    <message>
        <source>Directory</source>
        <translation>Verzeichnis</translation>
    </message>
    <message>
        <source>OK</source>
        <translation>OK</translation>
    </message>
    <message>
        <source>Overwrite</source>
        <translation>Überschreiben</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>Ausführen</translation>
    </message>
    <message>
        <source>Runs %1</source>
        <translation>Führt aus: %1</translation>
    </message>
    <message>
        <source>Secret required by the command; it is not stored</source>
        <translation>Vom Befehl benötigtes Secret; wird nicht gespeichert</translation>
    </message>
    <message>
        <source>Secret that was set for the baseline; optional</source>
        <translation>Secret der Baseline; optional</translation>
    </message>
    <message>
        <source>The rerun is likely to overwrite these files of its baseline. To keep them, cancel and change the script&apos;s output path.</source>
        <translation>Die Wiederholung überschreibt wahrscheinlich diese Dateien ihrer Baseline. Um sie zu behalten, abbrechen und den Ausgabepfad des Skripts ändern.</translation>
    </message>
    <message>
        <source>This run is not trusted. A rerun executes the following with your permissions:</source>
        <translation>Dieser Lauf wurde nicht hier erstellt. Seine Wiederholung führt dies mit Ihren Rechten aus:</translation>
    </message>
</context>
<context>
    <name>Gui</name>
    <message>
        <source>--pair must have the form A=B, not &quot;%1&quot;.</source>
        <translation>--pair muss die Form A=B haben, nicht „%1“.</translation>
    </message>
    <message>
        <source>--phase must be one of %1, not &quot;%2&quot;.</source>
        <translation>--phase muss einer der Werte %1 sein, nicht „%2“.</translation>
    </message>
    <message>
        <source>--size must be WIDTHxHEIGHT in pixels, each below 10000, such as 1200x800, not &quot;%1&quot;.</source>
        <translation>--size muss BREITExHÖHE in Pixeln sein, jeweils unter 10000, etwa 1200x800, nicht „%1“.</translation>
    </message>
    <message>
        <source>--smoothing must be a number in [0, 1), not &quot;%1&quot;.</source>
        <translation>--smoothing muss eine Zahl in [0, 1) sein, nicht „%1“.</translation>
    </message>
    <message>
        <source>Logs to import, or with --plot the names of runs.</source>
        <translation>Zu importierende Logs, mit --plot die Namen von Läufen.</translation>
    </message>
    <message>
        <source>Pair the baseline&apos;s metric A with metric B of the other runs.</source>
        <translation>Die Metrik A der Baseline mit der Metrik B der anderen Läufe paaren.</translation>
    </message>
    <message>
        <source>Pair the baseline&apos;s module A with module B of the other run.</source>
        <translation>Das Modul A der Baseline mit dem Modul B des anderen Laufs paaren.</translation>
    </message>
    <message>
        <source>Plot on a logarithmic scale.</source>
        <translation>Mit logarithmischer Skala zeichnen.</translation>
    </message>
    <message>
        <source>Plot only this metric; may be repeated.</source>
        <translation>Nur diese Metrik zeichnen; mehrfach möglich.</translation>
    </message>
    <message>
        <source>Plot the first N runs as one band and the rest as another, without a verdict.</source>
        <translation>Die ersten N Läufe als ein Band zeichnen und den Rest als zweites, ohne Befund.</translation>
    </message>
    <message>
        <source>Plot the heat map of this phase only.</source>
        <translation>Die Heatmap nur dieser Phase zeichnen.</translation>
    </message>
    <message>
        <source>Plot the heat map of two traced runs.</source>
        <translation>Die Heatmap zweier Läufe mit Trace zeichnen.</translation>
    </message>
    <message>
        <source>Show the version.</source>
        <translation>Die Version anzeigen.</translation>
    </message>
    <message>
        <source>Show this help.</source>
        <translation>Diese Hilfe anzeigen.</translation>
    </message>
    <message>
        <source>Step to mark in the charts; requires --baseline-runs.</source>
        <translation>Mit --baseline-runs der zu markierende Schritt.</translation>
    </message>
    <message>
        <source>The Rundiff GUI, started by `rundiff` and `rundiff plot`.</source>
        <translation>Das Fenster von Rundiff. `rundiff` und `rundiff plot` starten es.</translation>
    </message>
    <message>
        <source>The language for this invocation: en, de or zh_CN.</source>
        <translation>Die Sprache für diesen Aufruf: en, de oder zh_CN.</translation>
    </message>
    <message>
        <source>The plot&apos;s size in pixels.</source>
        <translation>Die Größe des Bildes in Pixeln.</translation>
    </message>
    <message>
        <source>The smoothing factor, in [0, 1).</source>
        <translation>Der Glättungsfaktor, in [0, 1).</translation>
    </message>
    <message>
        <source>The workspace directory.</source>
        <translation>Das Verzeichnis des Arbeitsbereichs.</translation>
    </message>
    <message>
        <source>Write the charts to a .png, .svg or .pdf file without opening a window.</source>
        <translation>Die Diagramme in eine .png-, .svg- oder .pdf-Datei schreiben, ohne ein Fenster zu öffnen.</translation>
    </message>
</context>
<context>
    <name>HeatMap</name>
    <message>
        <source>%1</source>
        <translation>%1</translation>
    </message>
    <message>
        <source>%1 and %2 more</source>
        <translation>%1 und %2 weitere</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 von %2</translation>
    </message>
    <message>
        <source>%1 or less</source>
        <translation>höchstens %1</translation>
    </message>
    <message>
        <source>%1, after update %2</source>
        <translation>%1, nach Update %2</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message>
        <source>1 or more</source>
        <translation>1 oder mehr</translation>
    </message>
    <message>
        <source>Modules in only one run: %1.</source>
        <translation>Module in nur einem Lauf: %1.</translation>
    </message>
    <message>
        <source>NaN or ∞ in one run</source>
        <translation>NaN oder ∞ in einem Lauf</translation>
    </message>
    <message>
        <source>Not traced: %1</source>
        <translation>Nicht aufgezeichnet: %1</translation>
    </message>
    <message>
        <source>Only one run continues after step %1.</source>
        <translation>Nur ein Lauf geht nach Schritt %1 weiter.</translation>
    </message>
    <message>
        <source>RNG differs from step %1</source>
        <translation>RNG weicht ab Schritt %1 ab</translation>
    </message>
    <message>
        <source>Relative error of %1 against %2 in the %3 phase.</source>
        <translation>Relativer Fehler von %1 gegenüber %2 in der Phase %3.</translation>
    </message>
    <message>
        <source>Relative error of %1 against %2, maximum over all phases.</source>
        <translation>Relativer Fehler von %1 gegenüber %2, Maximum über alle Phasen.</translation>
    </message>
    <message>
        <source>The per-phase summaries of the two runs cover different tensors in: %1.</source>
        <translation>Die Phasenzusammenfassungen der beiden Läufe umfassen unterschiedliche Tensoren in: %1.</translation>
    </message>
    <message>
        <source>about %1</source>
        <translation>etwa %1</translation>
    </message>
    <message>
        <source>batch %1</source>
        <translation>Batch %1</translation>
    </message>
    <message>
        <source>data and loss</source>
        <translation>Daten und Loss</translation>
    </message>
    <message>
        <source>diverges at step %1</source>
        <translation>Abweichung bei Schritt %1</translation>
    </message>
    <message>
        <source>equal bits</source>
        <translation>bitgleich</translation>
    </message>
    <message>
        <source>gradient of %1</source>
        <translation>Gradient von %1</translation>
    </message>
    <message>
        <source>gradient of input %1</source>
        <translation>Gradient der Eingabe %1</translation>
    </message>
    <message>
        <source>gradient of output %1</source>
        <translation>Gradient der Ausgabe %1</translation>
    </message>
    <message>
        <source>input %1</source>
        <translation>Eingabe %1</translation>
    </message>
    <message>
        <source>loss %1</source>
        <translation>Loss %1</translation>
    </message>
    <message>
        <source>loss scale %1</source>
        <translation>Loss-Skalierung %1</translation>
    </message>
    <message>
        <source>no common tensors</source>
        <translation>nichts zu vergleichen</translation>
    </message>
    <message>
        <source>output %1</source>
        <translation>Ausgabe %1</translation>
    </message>
    <message>
        <source>root module</source>
        <translation>Wurzelmodul</translation>
    </message>
    <message>
        <source>sample indices %1</source>
        <translation>Sample-Indizes %1</translation>
    </message>
    <message>
        <source>step</source>
        <translation>Schritt</translation>
    </message>
    <message>
        <source>summary only</source>
        <translation>nur zusammengefasst</translation>
    </message>
    <message>
        <source>verified to step %1</source>
        <translation>geprüft bis Schritt %1</translation>
    </message>
    <message>
        <source>whole model</source>
        <translation>ganzes Modell</translation>
    </message>
</context>
<context>
    <name>Help</name>
    <message>
        <source>A .png, .svg or .pdf file</source>
        <translation>Eine .png-, .svg- oder .pdf-Datei</translation>
    </message>
    <message>
        <source>A RUN is a run name in the workspace, or a path, which is imported first.
Exit status: 0, 1 for diverged, 2 for an error, 3 for undecided.</source>
        <translation>Ein RUN ist ein Laufname im Arbeitsbereich oder ein Pfad, der zuvor importiert wird.
Exit-Status: 0, 1 bei Abweichung, 2 bei einem Fehler, 3 bei unklarem Befund.</translation>
    </message>
    <message>
        <source>A built-in recipe or a YAML file</source>
        <translation>Ein eingebautes Rezept oder eine YAML-Datei</translation>
    </message>
    <message>
        <source>A config file, or the output of pip, conda or collect_env</source>
        <translation>Eine Konfigurationsdatei oder die Ausgabe von pip, conda oder collect_env</translation>
    </message>
    <message>
        <source>A setting from &quot;rundiff settings&quot;; may be repeated</source>
        <translation>Eine Einstellung aus „rundiff settings“; wiederholbar</translation>
    </message>
    <message>
        <source>Add settings, packages or hardware to a run</source>
        <translation>Einem Lauf Einstellungen, Pakete oder Hardware hinzufügen</translation>
    </message>
    <message>
        <source>Allow executing the command of an untrusted run, such as a copied one</source>
        <translation>Den Befehl eines nicht vertrauenswürdigen Laufs ausführen, etwa eines kopierten</translation>
    </message>
    <message>
        <source>Also replay the run in fp32, to find modules that lose precision</source>
        <translation>Zusätzlich ein Replay in fp32 ausführen, um Module mit Genauigkeitsverlust zu finden</translation>
    </message>
    <message>
        <source>Also write a report with charts: a .html or .md file</source>
        <translation>Auch einen Bericht mit Diagrammen schreiben: eine .html- oder .md-Datei</translation>
    </message>
    <message>
        <source>Also write the result as JUnit XML</source>
        <translation>Das Ergebnis auch als JUnit-XML schreiben</translation>
    </message>
    <message>
        <source>Compare this group of seeds with the group of runs before it</source>
        <translation>Diese Gruppe von Seeds mit der Gruppe der Läufe davor vergleichen</translation>
    </message>
    <message>
        <source>Decimal separator for tables in which 1,234 is ambiguous</source>
        <translation>Dezimaltrennzeichen für Tabellen, in denen 1,234 mehrdeutig ist</translation>
    </message>
    <message>
        <source>Diagnose faults in a single run</source>
        <translation>Fehler in einem einzelnen Lauf diagnostizieren</translation>
    </message>
    <message>
        <source>Directories, log files or archives</source>
        <translation>Verzeichnisse, Logdateien oder Archive</translation>
    </message>
    <message>
        <source>Directory of stored runs. Default: RUNDIFF_WORKSPACE, else your data directory</source>
        <translation>Verzeichnis der gespeicherten Läufe. Standard: RUNDIFF_WORKSPACE, sonst Ihr Datenverzeichnis</translation>
    </message>
    <message>
        <source>Disk space for saved tensors. Default: 20</source>
        <translation>Speicherplatz für gespeicherte Tensoren. Standard: 20</translation>
    </message>
    <message>
        <source>Every run</source>
        <translation>Alle Läufe</translation>
    </message>
    <message>
        <source>Find the first of these interpreters under which A diverges</source>
        <translation>Den ersten dieser Interpreter finden, unter dem A abweicht</translation>
    </message>
    <message>
        <source>Find the minimal set of differences that makes B diverge</source>
        <translation>Durch Wiederholungen finden, welche Unterschiede B abweichen lassen</translation>
    </message>
    <message>
        <source>Finds where training runs diverge.</source>
        <translation>Findet, wo Trainingsläufe voneinander abweichen.</translation>
    </message>
    <message>
        <source>Image size in pixels</source>
        <translation>Bildgröße in Pixeln</translation>
    </message>
    <message>
        <source>Import or update every run under the paths</source>
        <translation>Alle Läufe unter den Pfaden importieren oder aktualisieren</translation>
    </message>
    <message>
        <source>Include the points that a restart superseded</source>
        <translation>Wie geloggt, samt den Punkten, die ein Neustart ersetzt hat</translation>
    </message>
    <message>
        <source>Let reruns overwrite existing files</source>
        <translation>Wiederholungen dürfen vorhandene Dateien überschreiben</translation>
    </message>
    <message>
        <source>List the recipes and their settings</source>
        <translation>Die Rezepte und ihre Einstellungen auflisten</translation>
    </message>
    <message>
        <source>List the workspace&apos;s runs</source>
        <translation>Die Läufe des Arbeitsbereichs auflisten</translation>
    </message>
    <message>
        <source>Logs to import</source>
        <translation>Zu importierende Logs</translation>
    </message>
    <message>
        <source>Logs to open in the window if no command is given</source>
        <translation>Logs, die ohne Befehl im Fenster geöffnet werden</translation>
    </message>
    <message>
        <source>Match baseline metric A with metric B of the other runs; may be repeated</source>
        <translation>Metrik A der Baseline der Metrik B der anderen Läufe zuordnen; wiederholbar</translation>
    </message>
    <message>
        <source>Match the baseline&apos;s module or subtree A with B of the other runs; may be repeated</source>
        <translation>Modul oder Teilbaum A der Baseline dem B der anderen Läufe zuordnen; wiederholbar</translation>
    </message>
    <message>
        <source>Move runs to the workspace&apos;s trash; source logs are not deleted</source>
        <translation>Läufe in den Papierkorb des Arbeitsbereichs verschieben; die Quell-Logs werden nicht gelöscht</translation>
    </message>
    <message>
        <source>Needs</source>
        <translation>Braucht</translation>
    </message>
    <message>
        <source>Number of runs, with consecutive seeds</source>
        <translation>Anzahl der Läufe, mit aufeinanderfolgenden Seeds</translation>
    </message>
    <message>
        <source>OPTIONS</source>
        <translation>OPTIONEN</translation>
    </message>
    <message>
        <source>Open the window</source>
        <translation>Das Fenster öffnen</translation>
    </message>
    <message>
        <source>POSITIONALS</source>
        <translation>ARGUMENTE</translation>
    </message>
    <message>
        <source>Plot the heat map of two traced runs</source>
        <translation>Die Heatmap zweier Läufe mit Trace</translation>
    </message>
    <message>
        <source>Print JSON</source>
        <translation>JSON ausgeben</translation>
    </message>
    <message>
        <source>Print JSON, including settings and metrics</source>
        <translation>Als JSON, mit Einstellungen und Metriken</translation>
    </message>
    <message>
        <source>Print JSON: an object, or an array for several runs</source>
        <translation>Als JSON: ein Objekt, bei mehreren Läufen ein Array</translation>
    </message>
    <message>
        <source>Print Markdown</source>
        <translation>Markdown ausgeben</translation>
    </message>
    <message>
        <source>Print points as CSV: run,metric,step,wall_time,value</source>
        <translation>Punkte als CSV ausgeben: run,metric,step,wall_time,value</translation>
    </message>
    <message>
        <source>Print the preview as JSON</source>
        <translation>Die Vorschau als JSON</translation>
    </message>
    <message>
        <source>Print the version and exit</source>
        <translation>Die Version ausgeben und beenden</translation>
    </message>
    <message>
        <source>Print this help message and exit</source>
        <translation>Diese Hilfe ausgeben und beenden</translation>
    </message>
    <message>
        <source>REQUIRED</source>
        <translation>PFLICHT</translation>
    </message>
    <message>
        <source>Remove an arg.NAME or env.NAME setting; may be repeated</source>
        <translation>Eine Einstellung arg.NAME oder env.NAME entfernen; wiederholbar</translation>
    </message>
    <message>
        <source>Rename a run</source>
        <translation>Einen Lauf umbenennen</translation>
    </message>
    <message>
        <source>Render the runs&apos; charts to a file; needs no display</source>
        <translation>Die Diagramme der Läufe in eine Datei rendern; benötigt kein Display</translation>
    </message>
    <message>
        <source>Repeat a run with changed settings</source>
        <translation>Einen Lauf mit geänderten Einstellungen wiederholen</translation>
    </message>
    <message>
        <source>Replay only this module and its submodules</source>
        <translation>Replay nur für dieses Modul und seine Untermodule</translation>
    </message>
    <message>
        <source>Report whether and where runs diverge from a baseline</source>
        <translation>Melden, ob und wo Läufe von einer Baseline abweichen</translation>
    </message>
    <message>
        <source>Run COMMAND with tracing, and print the run&apos;s name</source>
        <translation>Einen eigenen Befehl mit Trace ausführen und den Namen des Laufs ausgeben</translation>
    </message>
    <message>
        <source>Run both sides concurrently; each step of the rerun starts from the leader&apos;s weights</source>
        <translation>Beide Seiten gleichzeitig ausführen; jeder Schritt der Wiederholung beginnt mit den Gewichten des führenden Laufs</translation>
    </message>
    <message>
        <source>Run one step of both runs again, and measure each module&apos;s own error</source>
        <translation>Einen Schritt beider Läufe erneut ausführen und den eigenen Fehler jedes Moduls messen</translation>
    </message>
    <message>
        <source>Run with --help for more information.</source>
        <translation>Mehr dazu mit --help.</translation>
    </message>
    <message>
        <source>SUBCOMMAND</source>
        <translation>BEFEHL</translation>
    </message>
    <message>
        <source>SUBCOMMANDS</source>
        <translation>BEFEHLE</translation>
    </message>
    <message>
        <source>Select this metric; may be repeated</source>
        <translation>Nur diese Metrik; mehrfach möglich</translation>
    </message>
    <message>
        <source>Show each series with its axis and a sample line, and store nothing</source>
        <translation>Jede Reihe mit ihrer Achse und einer Beispielzeile zeigen und nichts speichern</translation>
    </message>
    <message>
        <source>Show only this phase</source>
        <translation>Nur diese Phase zeigen</translation>
    </message>
    <message>
        <source>Smoothing factor in [0, 1), as in TensorBoard</source>
        <translation>Glättungsfaktor in [0, 1), wie in TensorBoard</translation>
    </message>
    <message>
        <source>Stop as soon as the rerun has diverged</source>
        <translation>Stoppen, sobald die Wiederholung abweicht</translation>
    </message>
    <message>
        <source>The baseline</source>
        <translation>Die Baseline</translation>
    </message>
    <message>
        <source>The baseline A and the diverging run B</source>
        <translation>Die Baseline A und B</translation>
    </message>
    <message>
        <source>The baseline A and the run B</source>
        <translation>Die Baseline A und der Lauf B</translation>
    </message>
    <message>
        <source>The baseline, then one or more runs</source>
        <translation>Die Baseline, dann ein oder mehrere Läufe</translation>
    </message>
    <message>
        <source>The lockstep leader. Default: RUN</source>
        <translation>Der führende Lauf im Lockstep. Standard: RUN</translation>
    </message>
    <message>
        <source>The new name</source>
        <translation>Der neue Name</translation>
    </message>
    <message>
        <source>The new run&apos;s name</source>
        <translation>Der Name des neuen Laufs</translation>
    </message>
    <message>
        <source>The run</source>
        <translation>Der Lauf</translation>
    </message>
    <message>
        <source>The runs</source>
        <translation>Die Läufe</translation>
    </message>
    <message>
        <source>The runs; the first is the baseline</source>
        <translation>Die Läufe; der erste ist die Baseline</translation>
    </message>
    <message>
        <source>The step to replay. Default: the suspected one, else the first and the last</source>
        <translation>Der Schritt für das Replay. Standard: der verdächtige, sonst der erste und der letzte</translation>
    </message>
    <message>
        <source>Train a recipe with a seed, and print the run&apos;s name</source>
        <translation>Ein Rezept mit Seed trainieren und den Namen des Laufs ausgeben</translation>
    </message>
    <message>
        <source>Usage</source>
        <translation>Aufruf</translation>
    </message>
    <message>
        <source>Usage: rundiff record [OPTIONS] -- COMMAND...</source>
        <translation>Aufruf: rundiff record [OPTIONEN] -- COMMAND...</translation>
    </message>
    <message>
        <source>Usage: rundiff rerun RUN [OPTIONS] [-- COMMAND...]</source>
        <translation>Aufruf: rundiff rerun RUN [OPTIONEN] [-- COMMAND...]</translation>
    </message>
    <message>
        <source>Use a logarithmic Y axis</source>
        <translation>Eine logarithmische Y-Achse</translation>
    </message>
    <message>
        <source>Write a standalone script for the first faulty module into this new directory</source>
        <translation>Ein eigenständiges Skript für das erste fehlerhafte Modul in dieses neue Verzeichnis schreiben</translation>
    </message>
    <message>
        <source>en, de or zh_CN. Default: RUNDIFF_LANGUAGE, else your locale</source>
        <translation>en, de oder zh_CN. Standard: RUNDIFF_LANGUAGE, sonst Ihre Locale</translation>
    </message>
</context>
<context>
    <name>Language</name>
    <message>
        <source>--language must be one of %1, not &quot;%2&quot;.</source>
        <translation>--language erwartet eines von %1, nicht „%2“.</translation>
    </message>
</context>
<context>
    <name>Launch</name>
    <message>
        <source>%1 cannot be compared step by step, so it is first rerun as %2.</source>
        <translation>%1 lässt sich nicht Schritt für Schritt vergleichen und wird daher zuerst als %2 wiederholt.</translation>
    </message>
    <message>
        <source>%1 in %2</source>
        <translation>%1 in %2</translation>
    </message>
    <message>
        <source>%1 stores only digests of these variables, so their current values are used: %2.</source>
        <translation>%1 speichert von diesen Variablen nur Hashwerte, daher werden ihre aktuellen Werte verwendet: %2.</translation>
    </message>
    <message>
        <source>The runs differ in world_size, so both use same_batches=true.</source>
        <translation>Die Läufe unterscheiden sich in world_size, daher verwenden beide same_batches=true.</translation>
    </message>
    <message>
        <source>changes to %1</source>
        <translation>Änderungen an %1</translation>
    </message>
    <message>
        <source>in %1</source>
        <translation>in %1</translation>
    </message>
    <message>
        <source>passes your variable %1 as a masked argument</source>
        <translation>übergibt die eigene Variable %1 als maskiertes Argument</translation>
    </message>
    <message>
        <source>runs %1</source>
        <translation>führt aus: %1</translation>
    </message>
    <message>
        <source>sets %1</source>
        <translation>setzt %1</translation>
    </message>
    <message>
        <source>stored command: %1</source>
        <translation>gespeicherter Befehl: %1</translation>
    </message>
    <message>
        <source>unsets %1</source>
        <translation>entfernt %1</translation>
    </message>
</context>
<context>
    <name>Log</name>
    <message>
        <source>Log</source>
        <translation>Log</translation>
    </message>
    <message>
        <source>Log of %1</source>
        <translation>Log von %1</translation>
    </message>
    <message>
        <source>No output.</source>
        <translation>Keine Ausgabe.</translation>
    </message>
    <message>
        <source>Rank %1</source>
        <translation>Rank %1</translation>
    </message>
</context>
<context>
    <name>Parser</name>
    <message>
        <source>Invalid command line for %1: unexpected argument: %2</source>
        <translation>Fehlerhafter Aufruf von %1: Unerwartetes Argument: %2</translation>
    </message>
    <message>
        <source>Invalid command line: %1</source>
        <translation>Fehlerhafter Aufruf: %1</translation>
    </message>
    <message>
        <source>Invalid command line: %1 has %3 values, but the maximum is %2</source>
        <translation>Fehlerhafter Aufruf: %1 hat %3 Werte, erlaubt sind höchstens %2</translation>
    </message>
    <message>
        <source>Invalid command line: %1 is required</source>
        <translation>Fehlerhafter Aufruf: %1 fehlt</translation>
    </message>
    <message>
        <source>Invalid command line: %1 must be between %3 and %4, but is %2</source>
        <translation>Fehlerhafter Aufruf: %1 erwartet einen Wert von %3 bis %4, nicht %2</translation>
    </message>
    <message>
        <source>Invalid command line: %1 must be one of %3, but is %2</source>
        <translation>Fehlerhafter Aufruf: %1 erwartet eines von %3, nicht %2</translation>
    </message>
    <message>
        <source>Invalid command line: %1 requires %2</source>
        <translation>Fehlerhafter Aufruf: %1 erfordert %2</translation>
    </message>
    <message>
        <source>Invalid command line: unexpected argument: %1</source>
        <translation>Fehlerhafter Aufruf: Unerwartetes Argument: %1</translation>
    </message>
</context>
<context>
    <name>Pattern</name>
    <message>
        <source>batch %1</source>
        <translation>Batch %1</translation>
    </message>
    <message>
        <source>epoch %1</source>
        <translation>Epoche %1</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>Schritt %1</translation>
    </message>
</context>
<context>
    <name>Phase</name>
    <message>
        <source>backward</source>
        <translation>Backward</translation>
    </message>
    <message>
        <source>data</source>
        <translation>Daten</translation>
    </message>
    <message>
        <source>eval</source>
        <translation>Evaluation</translation>
    </message>
    <message>
        <source>forward</source>
        <translation>Forward</translation>
    </message>
    <message>
        <source>gradient</source>
        <translation>Gradient</translation>
    </message>
    <message>
        <source>init</source>
        <translation>Init</translation>
    </message>
    <message>
        <source>logging</source>
        <translation>Logging</translation>
    </message>
    <message>
        <source>update</source>
        <translation>Update</translation>
    </message>
</context>
<context>
    <name>Plot</name>
    <message>
        <source>%1 and %2 have no comparable traces. Create traced runs with `rundiff record` or `rundiff train`.</source>
        <translation>%1 und %2 haben keine vergleichbaren Traces. Läufe mit Trace entstehen mit `rundiff record` oder `rundiff train`.</translation>
    </message>
    <message>
        <source>--trace requires exactly two different runs.</source>
        <translation>--trace erfordert genau zwei verschiedene Läufe.</translation>
    </message>
    <message>
        <source>None of the runs has a metric &quot;%1&quot;.</source>
        <translation>Keiner der Läufe hat eine Metrik „%1“.</translation>
    </message>
    <message>
        <source>Specify at least one run.</source>
        <translation>Mindestens einen Lauf angeben.</translation>
    </message>
    <message>
        <source>The runs have no data points to plot.</source>
        <translation>Die Läufe haben keine Datenpunkte zum Zeichnen.</translation>
    </message>
    <message>
        <source>There is no run &quot;%1&quot; in %2.</source>
        <translation>In %2 gibt es keinen Lauf „%1“.</translation>
    </message>
</context>
<context>
    <name>PlottedRuns</name>
    <message>
        <source>%1 ×%2</source>
        <translation>%1 ×%2</translation>
    </message>
    <message>
        <source>Not plotted, no batch size or sample counter: %1</source>
        <translation>Nicht gezeichnet, weder Batchgröße noch Sample-Zähler: %1</translation>
    </message>
    <message>
        <source>Not plotted, no epoch counter: %1</source>
        <translation>Nicht gezeichnet, kein Epochenzähler: %1</translation>
    </message>
    <message>
        <source>Not plotted, no wall times: %1</source>
        <translation>Nicht gezeichnet, keine Zeitstempel: %1</translation>
    </message>
</context>
<context>
    <name>QAbstractFileIconProvider</name>
    <message>
        <source>Folder</source>
        <translation>Ordner</translation>
    </message>
</context>
<context>
    <name>QFileDialog</name>
    <message>
        <source>&amp;Look in:</source>
        <translation>Su&amp;chen in:</translation>
    </message>
    <message>
        <source>Files of &amp;type:</source>
        <translation>Datei&amp;typ:</translation>
    </message>
</context>
<context>
    <name>Recipes</name>
    <message>
        <source>%1 has no setting %2.</source>
        <translation>%1 hat keine Einstellung %2.</translation>
    </message>
    <message>
        <source>%1 needs a GPU, but device is cpu.</source>
        <translation>%1 braucht eine GPU, aber device ist cpu.</translation>
    </message>
    <message>
        <source>%2 does not apply to %1, which has neither dropout nor noise.</source>
        <translation>%2 gilt nicht für %1: Dort gibt es weder Dropout noch Rauschen.</translation>
    </message>
    <message>
        <source>%2 does not apply to %1, which has no batch norm.</source>
        <translation>%2 gilt nicht für %1: Dort gibt es keine Batch-Norm.</translation>
    </message>
    <message>
        <source>%2 does not apply to %1, which has no in-place operation.</source>
        <translation>%2 gilt nicht für %1, das keine In-place-Operation hat.</translation>
    </message>
    <message>
        <source>%2 does not apply to %1, which is not recurrent.</source>
        <translation>%2 gilt nicht für %1: Das Modell ist nicht rekurrent.</translation>
    </message>
    <message>
        <source>%2 does not apply to %1, which uses only synthetic data.</source>
        <translation>%2 gilt nicht für %1, das seine Sequenzen selbst erzeugt.</translation>
    </message>
    <message>
        <source>%2 does not apply to %1: the setting requires a recorded command.</source>
        <translation>%2 gilt nicht für %1, sondern für aufgezeichnete Befehle.</translation>
    </message>
    <message>
        <source>A classifier with one hidden layer.</source>
        <translation>Ein Klassifikator mit einer verdeckten Schicht.</translation>
    </message>
    <message>
        <source>A small transformer with dropout that predicts the next character.</source>
        <translation>Ein kleiner Transformer mit Dropout, der das nächste Zeichen vorhersagt.</translation>
    </message>
    <message>
        <source>A variational autoencoder of images.</source>
        <translation>Ein Variational Autoencoder für Bilder.</translation>
    </message>
    <message>
        <source>An LSTM that adds the two marked numbers of a sequence.</source>
        <translation>Ein LSTM, das die beiden markierten Zahlen einer Sequenz addiert.</translation>
    </message>
    <message>
        <source>Invalid sizes for %1: expected %2, for example sizes=%3.</source>
        <translation>Ungültige sizes für %1: Anzugeben ist %2, zum Beispiel sizes=%3.</translation>
    </message>
    <message>
        <source>Invalid sizes for gpt: width %2 is not divisible by head count %1.</source>
        <translation>Ungültige sizes für gpt: Die Breite %2 ist nicht durch die Anzahl der Heads %1 teilbar.</translation>
    </message>
    <message>
        <source>Invalid sizes for lstm: sequence length %1 is less than 2.</source>
        <translation>Ungültige sizes für lstm: Die Sequenzlänge %1 ist kleiner als 2.</translation>
    </message>
    <message>
        <source>LeNet-5.</source>
        <translation>LeNet-5.</translation>
    </message>
    <message>
        <source>Pre-activation residual blocks, whose skip input an in-place ReLU overwrites.</source>
        <translation>Residual-Blöcke mit Voraktivierung, deren Skip-Eingabe ein In-place-ReLU überschreibt.</translation>
    </message>
    <message>
        <source>Residual blocks with batch norm.</source>
        <translation>Residual-Blöcke mit Batch-Norm.</translation>
    </message>
    <message>
        <source>Two classifiers on one trunk, with an optimizer each, so that each backward pass leaves parameters unused.</source>
        <translation>Zwei Klassifikatoren auf einem Rumpf, mit je einem Optimizer, sodass jeder Backward-Pass Parameter ungenutzt lässt.</translation>
    </message>
    <message>
        <source>Unknown recipe &quot;%1&quot;. Available recipes: %2.</source>
        <translation>Unbekanntes Rezept „%1“. Verfügbare Rezepte: %2.</translation>
    </message>
    <message>
        <source>batch_size %1 is not a multiple of world_size %2 times accumulate %3.</source>
        <translation>batch_size %1 ist kein Vielfaches von world_size %2 mal accumulate %3.</translation>
    </message>
    <message>
        <source>channels and blocks</source>
        <translation>Kanäle und Blöcke</translation>
    </message>
    <message>
        <source>cuda_graph needs a single rank, but world_size is %1.</source>
        <translation>cuda_graph braucht einen einzelnen Rank, aber world_size ist %1.</translation>
    </message>
    <message>
        <source>the channels of each block</source>
        <translation>die Kanäle jedes Blocks</translation>
    </message>
    <message>
        <source>the filters of two convolutions, then the widths of two hidden layers</source>
        <translation>die Filter zweier Faltungen, dann die Breiten zweier verdeckter Schichten</translation>
    </message>
    <message>
        <source>the hidden and the latent width</source>
        <translation>die verdeckte und die latente Breite</translation>
    </message>
    <message>
        <source>the hidden width and the length of a sequence</source>
        <translation>die verdeckte Breite und die Länge einer Sequenz</translation>
    </message>
    <message>
        <source>the width of each hidden layer</source>
        <translation>die Breiten der verdeckten Schichten</translation>
    </message>
    <message>
        <source>width, layers, heads and context length</source>
        <translation>Breite, Schichten, Heads und Kontextlänge</translation>
    </message>
</context>
<context>
    <name>Replay</name>
    <message>
        <source>%1 is the less accurate, with an error of %2 against fp32</source>
        <translation>%1 ist ungenauer, mit einem Fehler von %2 gegenüber fp32</translation>
    </message>
    <message>
        <source>%1 loses far more precision than its dtype explains: %2</source>
        <translation>%1 verliert weit mehr Genauigkeit, als der Datentyp erklärt: %2</translation>
    </message>
    <message>
        <source>%1 overwrites its input in place in one run only.</source>
        <translation>%1 überschreibt seine Eingabe nur in einem Lauf in-place.</translation>
    </message>
    <message>
        <source>%1 was not seeded, so it is replayed with seed=0.</source>
        <translation>%1 hatte keinen Seed, daher verwendet das Replay seed=0.</translation>
    </message>
    <message>
        <source>%1, which is block %2 of %3, such as one head</source>
        <translation>%1, also Block %2 von %3, etwa ein Head</translation>
    </message>
    <message>
        <source>Compare this code in both runs.</source>
        <translation>Vergleichen Sie diesen Code in beiden Läufen.</translation>
    </message>
    <message>
        <source>Compute this in float32: disable autocast around it, and cast only its result.</source>
        <translation>Berechnen Sie dies in float32: Deaktivieren Sie hier Autocast und konvertieren Sie nur das Ergebnis.</translation>
    </message>
    <message>
        <source>Differing elements: %1.</source>
        <translation>Abweichende Elemente: %1.</translation>
    </message>
    <message>
        <source>First differing operator in %1: %2</source>
        <translation>Erster abweichender Operator in %1: %2</translation>
    </message>
    <message>
        <source>First differing operator in %1: %2 at %3: %4</source>
        <translation>Erster abweichender Operator in %1: %2 bei %3: %4</translation>
    </message>
    <message>
        <source>Further findings, listed by --json: %1.</source>
        <translation>Weitere Befunde, die --json auflistet: %1.</translation>
    </message>
    <message>
        <source>In %1, %2.</source>
        <translation>In %1: %2.</translation>
    </message>
    <message>
        <source>In the replay, all modules agree once they share their state and inputs and dropout is off. So the difference is in the state, the data, the random numbers or another step. Replayed steps: %1.</source>
        <translation>Im Replay stimmen alle Module überein, wenn Zustand und Eingaben gleich sind und Dropout aus ist. Der Unterschied liegt also im Zustand, in den Daten, in den Zufallszahlen oder in einem anderen Schritt. Schritte im Replay: %1.</translation>
    </message>
    <message>
        <source>Its submodules were not replayed, so the fault may be in any of them.</source>
        <translation>Seine Untermodule waren nicht Teil des Replays, der Fehler kann also in jedem davon liegen.</translation>
    </message>
    <message>
        <source>Noise only: %1 and %2 use different random numbers, and otherwise every module and the optimizer compute the same function. Replayed steps: %3.</source>
        <translation>Nur Rauschen: %1 und %2 verwenden verschiedene Zufallszahlen; sonst berechnen alle Module und der Optimierer dieselbe Funktion. Schritte im Replay: %3.</translation>
    </message>
    <message>
        <source>Rounding only: with the same inputs, every module and the optimizer of %1 and %2 compute the same function, with similar precision. Replayed steps: %3.</source>
        <translation>Nur Rundung: Bei gleichen Eingaben berechnen alle Module und der Optimierer von %1 und %2 dieselbe Funktion, mit ähnlicher Genauigkeit. Schritte im Replay: %3.</translation>
    </message>
    <message>
        <source>Step %1, %2: %3.</source>
        <translation>Schritt %1, %2: %3.</translation>
    </message>
    <message>
        <source>Step %1: %2 modules replayed, %3 with rounding error of up to %4.</source>
        <translation>Schritt %1: %2 Module im Replay, %3 mit Rundungsfehlern bis %4.</translation>
    </message>
    <message>
        <source>Step %1: %2 modules replayed.</source>
        <translation>Schritt %1: %2 Module im Replay.</translation>
    </message>
    <message>
        <source>Step %1: recording the operators of %2</source>
        <translation>Schritt %1: Operatoren von %2 werden aufgezeichnet</translation>
    </message>
    <message>
        <source>Step %1: replaying %2</source>
        <translation>Schritt %1: Replay von %2</translation>
    </message>
    <message>
        <source>Step %1: replaying %2 in fp32</source>
        <translation>Schritt %1: Replay von %2 in fp32</translation>
    </message>
    <message>
        <source>Step %1: saving the tensors of %2</source>
        <translation>Schritt %1: Tensoren von %2 werden gespeichert</translation>
    </message>
    <message>
        <source>The replay of step %1 is incomplete. %2</source>
        <translation>Das Replay von Schritt %1 ist unvollständig. %2</translation>
    </message>
    <message>
        <source>These arguments were not shared, since they differ in kind or are passed in one run only: %1.</source>
        <translation>Diese Argumente wurden nicht übernommen, da sie verschiedener Art sind oder nur in einem Lauf übergeben werden: %1.</translation>
    </message>
    <message>
        <source>Undecided at step %1, %2: %3.</source>
        <translation>Unklar bei Schritt %1, %2: %3.</translation>
    </message>
    <message>
        <source>With the same inputs, %1 differs by %2 in fp32, and by %3 in the recorded precision.</source>
        <translation>Bei gleichen Eingaben weicht %1 in fp32 um %2 ab, in der aufgezeichneten Genauigkeit um %3.</translation>
    </message>
    <message>
        <source>With the same inputs, %1 differs by %2.</source>
        <translation>Bei gleichen Eingaben weicht %1 um %2 ab.</translation>
    </message>
    <message>
        <source>With the same inputs, %1 differs from its fp32 result by %2 in %3 and by %4 in %5.</source>
        <translation>Bei gleichen Eingaben weicht %1 in %3 um %2 und in %5 um %4 vom fp32-Ergebnis ab.</translation>
    </message>
    <message>
        <source>With the same inputs, %1 differs from its fp32 result by %2.</source>
        <translation>Bei gleichen Eingaben weicht %1 um %2 vom fp32-Ergebnis ab.</translation>
    </message>
    <message>
        <source>all elements, by a constant factor of %1</source>
        <translation>alle Elemente, um den konstanten Faktor %1</translation>
    </message>
    <message>
        <source>axis %1</source>
        <translation>Achse %1</translation>
    </message>
    <message>
        <source>channel (axis %1)</source>
        <translation>Kanal (Achse %1)</translation>
    </message>
    <message>
        <source>channels %1 to %2 of %3 only (axis %4)</source>
        <translation>nur die Kanäle %1 bis %2 von %3 (Achse %4)</translation>
    </message>
    <message>
        <source>indices %1 to %2 of %3 only, along axis %4</source>
        <translation>nur die Indizes %1 bis %2 von %3, entlang Achse %4</translation>
    </message>
    <message>
        <source>it differs by %1 in fp32, slightly more than rounding error explains</source>
        <translation>es weicht in fp32 um %1 ab, etwas mehr, als Rundungsfehler erklären</translation>
    </message>
    <message>
        <source>it differs by %1, but draws random numbers that the runs may not share</source>
        <translation>es weicht um %1 ab, zieht aber Zufallszahlen, die in den Läufen verschieden sein können</translation>
    </message>
    <message>
        <source>it differs by %1, but has state that could not be copied between the runs</source>
        <translation>es weicht um %1 ab, hat aber Zustand, der nicht zwischen den Läufen kopiert werden konnte</translation>
    </message>
    <message>
        <source>it differs by %1, but the runs&apos; data differs</source>
        <translation>es weicht um %1 ab, aber die Daten der Läufe unterscheiden sich</translation>
    </message>
    <message>
        <source>it differs by %1, which has no effect on the loss</source>
        <translation>es weicht um %1 ab, was den Loss nicht beeinflusst</translation>
    </message>
    <message>
        <source>late positions differ most: the error is %1 times as large in the last quarter as in the first</source>
        <translation>späte Positionen weichen am stärksten ab: Der Fehler ist im letzten Viertel %1-mal so groß wie im ersten</translation>
    </message>
    <message>
        <source>late positions differ most: the first quarter is equal</source>
        <translation>späte Positionen weichen am stärksten ab: Das erste Viertel ist gleich</translation>
    </message>
    <message>
        <source>padding positions only</source>
        <translation>nur Padding-Positionen</translation>
    </message>
    <message>
        <source>position (axis %1)</source>
        <translation>Position (Achse %1)</translation>
    </message>
    <message>
        <source>positions %1 to %2 of %3 only (axis %4)</source>
        <translation>nur die Positionen %1 bis %2 von %3 (Achse %4)</translation>
    </message>
    <message>
        <source>rounding error of %1</source>
        <translation>Rundungsfehler von %1</translation>
    </message>
    <message>
        <source>sample (axis %1)</source>
        <translation>Sample (Achse %1)</translation>
    </message>
    <message>
        <source>samples %1 to %2 of %3 only (axis %4)</source>
        <translation>nur die Samples %1 bis %2 von %3 (Achse %4)</translation>
    </message>
    <message>
        <source>spread over the whole tensor</source>
        <translation>über den ganzen Tensor verteilt</translation>
    </message>
    <message>
        <source>the argument %2 of %1</source>
        <translation>das Argument %2 von %1</translation>
    </message>
    <message>
        <source>the dropout probability is %1 in %2 and %3 in %4</source>
        <translation>die Dropout-Wahrscheinlichkeit ist %1 in %2 und %3 in %4</translation>
    </message>
    <message>
        <source>the gradient of the output %2 of %1</source>
        <translation>der Gradient der Ausgabe %2 von %1</translation>
    </message>
    <message>
        <source>the gradient of the parameter %2 of %1</source>
        <translation>der Gradient des Parameters %2 von %1</translation>
    </message>
    <message>
        <source>the gradient that %1 computes for its argument %2</source>
        <translation>der von %1 für das Argument %2 berechnete Gradient</translation>
    </message>
    <message>
        <source>the output %2 of %1</source>
        <translation>die Ausgabe %2 von %1</translation>
    </message>
    <message>
        <source>the runs compute different functions, with a relative error of %1</source>
        <translation>die Läufe berechnen verschiedene Funktionen, mit einem relativen Fehler von %1</translation>
    </message>
    <message>
        <source>the update of the parameter %2 of %1</source>
        <translation>das Update des Parameters %2 von %1</translation>
    </message>
</context>
<context>
    <name>Report</name>
    <message>
        <source>%1 (%2)</source>
        <translation>%1 (%2)</translation>
    </message>
    <message>
        <source>%1 is a run file or a journal and will not be overwritten. Choose a different output path.</source>
        <translation>%1 ist eine Laufdatei oder ein Journal und wird nicht überschrieben. Einen anderen Ausgabepfad wählen.</translation>
    </message>
    <message>
        <source>%1 vs. %2: %3</source>
        <translation>%1 vs. %2: %3</translation>
    </message>
    <message numerus="yes">
        <source>%n more that are unlikely to matter</source>
        <translation>
            <numerusform>%n weiterer, wohl ohne Belang</numerusform>
            <numerusform>%n weitere, wohl ohne Belang</numerusform>
        </translation>
    </message>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>%1 lässt sich nicht schreiben: %2</translation>
    </message>
    <message>
        <source>Cannot write the report %1: the file name must end in .html or .md.</source>
        <translation>Der Bericht %1 kann nicht geschrieben werden: Der Dateiname muss auf .html oder .md enden.</translation>
    </message>
    <message>
        <source>Causes</source>
        <translation>Ursachen</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>Unterschiede</translation>
    </message>
    <message>
        <source>Error by %1, from 0 to %2</source>
        <translation>Fehler nach %1, von 0 bis %2</translation>
    </message>
    <message>
        <source>Error origins</source>
        <translation>Fehlerursprünge</translation>
    </message>
    <message>
        <source>Faults on both sides</source>
        <translation>Fehler auf beiden Seiten</translation>
    </message>
    <message>
        <source>Generated by Rundiff %1.</source>
        <translation>Erzeugt von Rundiff %1.</translation>
    </message>
    <message>
        <source>Informational metrics</source>
        <translation>Informative Metriken</translation>
    </message>
    <message>
        <source>Metric curves of both sides</source>
        <translation>Metrikkurven beider Seiten</translation>
    </message>
    <message>
        <source>Metrics</source>
        <translation>Metriken</translation>
    </message>
    <message>
        <source>No recorded difference in settings, packages or hardware.</source>
        <translation>Kein aufgezeichneter Unterschied in Einstellungen, Paketen oder Hardware.</translation>
    </message>
    <message>
        <source>Replay</source>
        <translation>Replay</translation>
    </message>
    <message>
        <source>Shared environment</source>
        <translation>Gemeinsame Umgebung</translation>
    </message>
    <message>
        <source>Suggested reruns</source>
        <translation>Empfohlene Wiederholungen</translation>
    </message>
    <message>
        <source>To reproduce</source>
        <translation>Zum Reproduzieren</translation>
    </message>
    <message>
        <source>en</source>
        <extracomment>The language&apos;s tag, by which a browser chooses fonts.</extracomment>
        <translation>de</translation>
    </message>
    <message>
        <source>final value</source>
        <translation>Endwert</translation>
    </message>
    <message>
        <source>metric</source>
        <translation>Metrik</translation>
    </message>
    <message>
        <source>name</source>
        <translation>Name</translation>
    </message>
    <message>
        <source>result</source>
        <translation>Ergebnis</translation>
    </message>
</context>
<context>
    <name>Scale</name>
    <message>
        <source>%1 h</source>
        <translation>%1 h</translation>
    </message>
    <message>
        <source>%1 min</source>
        <translation>%1 min</translation>
    </message>
    <message>
        <source>%1 s</source>
        <translation>%1 s</translation>
    </message>
</context>
<context>
    <name>Settings</name>
    <message>
        <source>%1 must be a number from %2 to %3, not &quot;%4&quot;.</source>
        <translation>%1 muss eine Zahl von %2 bis %3 sein, nicht „%4“.</translation>
    </message>
    <message>
        <source>%1 must be a step range FIRST:LAST within %2 to %3, not &quot;%4&quot;.</source>
        <translation>%1 muss ein Schrittbereich FIRST:LAST zwischen %2 und %3 sein, nicht „%4“.</translation>
    </message>
    <message>
        <source>%1 must be an integer from %2 to %3, not &quot;%4&quot;.</source>
        <translation>%1 muss eine Ganzzahl von %2 bis %3 sein, nicht „%4“.</translation>
    </message>
    <message>
        <source>%1 must be comma-separated integers from %2 to %3, not &quot;%4&quot;.</source>
        <translation>%1 muss aus kommagetrennten Ganzzahlen von %2 bis %3 bestehen, nicht „%4“.</translation>
    </message>
    <message>
        <source>%1 must be one of %2, not &quot;%3&quot;.</source>
        <translation>%1 muss einer der Werte %2 sein, nicht „%3“.</translation>
    </message>
    <message>
        <source>%1 must be true or false, not &quot;%2&quot;.</source>
        <translation>%1 muss true oder false sein, nicht „%2“.</translation>
    </message>
    <message>
        <source>A:B also stores per-module fingerprints for steps A to B.</source>
        <translation>A:B speichert zusätzlich Fingerabdrücke je Modul für die Schritte A bis B.</translation>
    </message>
    <message>
        <source>Add the rank to the seed; otherwise all ranks sample the same dropout masks and noise.</source>
        <translation>Den Rank zum Seed addieren; sonst ziehen alle Ranks dieselben Dropout-Masken und dasselbe Rauschen.</translation>
    </message>
    <message>
        <source>Allow TF32 for matrix multiplications and convolutions on the GPU.</source>
        <translation>TF32 für Matrixmultiplikationen und Faltungen auf der GPU erlauben.</translation>
    </message>
    <message>
        <source>An argument of the script.</source>
        <translation>Ein Argument des Skripts.</translation>
    </message>
    <message>
        <source>Applies only to %1.</source>
        <translation>Nur für %1.</translation>
    </message>
    <message>
        <source>As in torch.optim.</source>
        <translation>Wie in torch.optim.</translation>
    </message>
    <message>
        <source>Backend</source>
        <translation>Backend</translation>
    </message>
    <message>
        <source>Backpropagate the mean or the sum of a rank&apos;s per-sample losses. The mean is always logged.</source>
        <translation>Mittelwert oder Summe der Losses je Sample eines Ranks zurückpropagieren. Geloggt wird immer der Mittelwert.</translation>
    </message>
    <message>
        <source>Batch size</source>
        <translation>Batchgröße</translation>
    </message>
    <message>
        <source>Bucket size (MB)</source>
        <translation>Bucket-Größe (MB)</translation>
    </message>
    <message>
        <source>CPU threads per rank.</source>
        <translation>CPU-Threads pro Rank.</translation>
    </message>
    <message>
        <source>CUDA graph</source>
        <translation>CUDA-Graph</translation>
    </message>
    <message>
        <source>Call the sampler&apos;s set_epoch(); otherwise every epoch has the same sample order.</source>
        <translation>set_epoch() des Samplers aufrufen; sonst hat jede Epoche dieselbe Reihenfolge der Samples.</translation>
    </message>
    <message>
        <source>Capture the forward and backward pass once and replay it. Requires a GPU and a single rank.</source>
        <translation>Forward- und Backward-Pass einmal aufzeichnen und wieder abspielen. Erfordert eine GPU und einen einzelnen Rank.</translation>
    </message>
    <message>
        <source>Clip gradient norm</source>
        <translation>Gradientennorm clippen</translation>
    </message>
    <message>
        <source>Comma-separated layer sizes. Their meaning depends on the recipe.</source>
        <translation>Kommagetrennte Schichtgrößen. Ihre Bedeutung hängt vom Rezept ab.</translation>
    </message>
    <message>
        <source>Compiler back end</source>
        <translation>Compiler-Backend</translation>
    </message>
    <message>
        <source>Compute batch norm statistics across all ranks instead of per rank.</source>
        <translation>Batch-Norm-Statistiken über alle Ranks statt je Rank berechnen.</translation>
    </message>
    <message>
        <source>Data</source>
        <translation>Daten</translation>
    </message>
    <message>
        <source>Deterministic algorithms</source>
        <translation>Deterministisch rechnen</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>Gerät</translation>
    </message>
    <message>
        <source>Directory of MNIST-format files, optionally gzipped; .txt files for gpt. Empty: synthetic data.</source>
        <translation>Verzeichnis mit Dateien im MNIST-Format, optional gzip-komprimiert; .txt-Dateien für gpt. Leer: synthetische Daten.</translation>
    </message>
    <message>
        <source>Does not apply to %1.</source>
        <translation>Nicht für %1.</translation>
    </message>
    <message>
        <source>Evaluate every</source>
        <translation>Evaluationsintervall</translation>
    </message>
    <message>
        <source>Find unused parameters</source>
        <translation>Ungenutzte Parameter finden</translation>
    </message>
    <message>
        <source>Global batch size: samples per step across all ranks.</source>
        <translation>Globale Batchgröße: Samples pro Schritt über alle Ranks.</translation>
    </message>
    <message>
        <source>Gradient accumulation steps: micro-batches per rank and step.</source>
        <translation>Schritte der Gradientenakkumulation: Micro-Batches pro Rank und Schritt.</translation>
    </message>
    <message>
        <source>In-place operations</source>
        <translation>In-place-Operationen</translation>
    </message>
    <message>
        <source>Interpreter of another Python environment. Its directory is prepended to PATH.</source>
        <translation>Interpreter einer anderen Python-Umgebung. Sein Verzeichnis wird PATH vorangestellt.</translation>
    </message>
    <message>
        <source>L2 penalty added to the gradient; decoupled weight decay for adamw.</source>
        <translation>L2-Strafterm, der zum Gradienten addiert wird; entkoppeltes Weight Decay bei adamw.</translation>
    </message>
    <message>
        <source>Learning rate</source>
        <translation>Lernrate</translation>
    </message>
    <message>
        <source>Learning rate schedule.</source>
        <translation>Lernraten-Schedule.</translation>
    </message>
    <message>
        <source>Let DDP detect parameters that receive no gradient; otherwise they are an error.</source>
        <translation>DDP Parameter erkennen lassen, die keinen Gradienten erhalten; sonst sind sie ein Fehler.</translation>
    </message>
    <message>
        <source>Let activations and dropout overwrite their input.</source>
        <translation>Aktivierungen und Dropout dürfen ihre Eingabe überschreiben.</translation>
    </message>
    <message>
        <source>Log every</source>
        <translation>Log-Intervall</translation>
    </message>
    <message>
        <source>Logging interval in steps; the first and last step are also logged.</source>
        <translation>Logging-Intervall in Schritten; der erste und der letzte Schritt werden ebenfalls geloggt.</translation>
    </message>
    <message>
        <source>Loss reduction</source>
        <translation>Loss-Reduktion</translation>
    </message>
    <message>
        <source>Maximum gradient norm per optimizer. 0 disables clipping.</source>
        <translation>Maximale Gradientennorm pro Optimizer. 0 deaktiviert das Clipping.</translation>
    </message>
    <message>
        <source>Micro-batches</source>
        <translation>Micro-Batches</translation>
    </message>
    <message>
        <source>Momentum</source>
        <translation>Momentum</translation>
    </message>
    <message>
        <source>Number of DDP processes. Each batch is sharded across them.</source>
        <translation>Anzahl der DDP-Prozesse. Jeder Batch wird auf sie verteilt.</translation>
    </message>
    <message>
        <source>Number of training steps, each on one global batch.</source>
        <translation>Anzahl der Trainingsschritte, je auf einem globalen Batch.</translation>
    </message>
    <message>
        <source>One of %1.</source>
        <translation>Eines von %1.</translation>
    </message>
    <message>
        <source>Optimizer</source>
        <translation>Optimizer</translation>
    </message>
    <message>
        <source>Overrides the back end of the script&apos;s torch.compile calls.</source>
        <translation>Überschreibt das Backend der torch.compile-Aufrufe des Skripts.</translation>
    </message>
    <message>
        <source>Pad the validation set to a multiple of world_size, as DistributedSampler does.</source>
        <translation>Die Validierungsdaten wie DistributedSampler auf ein Vielfaches von world_size auffüllen.</translation>
    </message>
    <message>
        <source>Pad validation</source>
        <translation>Validierung auffüllen</translation>
    </message>
    <message>
        <source>Per-rank seed</source>
        <translation>Seed je Rank</translation>
    </message>
    <message>
        <source>Precision</source>
        <translation>Präzision</translation>
    </message>
    <message>
        <source>Process group backend. auto selects NCCL if each rank has its own GPU, otherwise Gloo.</source>
        <translation>Backend der Prozessgruppe. auto wählt NCCL, wenn jeder Rank eine eigene GPU hat, sonst Gloo.</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
    <message>
        <source>RNG seed for weight initialization, sample order, dropout and noise.</source>
        <translation>RNG-Seed für Gewichtsinitialisierung, Reihenfolge der Samples, Dropout und Rauschen.</translation>
    </message>
    <message>
        <source>Rank-invariant batches</source>
        <translation>Rank-unabhängige Batches</translation>
    </message>
    <message>
        <source>Ranks</source>
        <translation>Ranks</translation>
    </message>
    <message>
        <source>Record tensor fingerprints that locate a divergence by step, phase, module and rank.</source>
        <translation>Tensor-Fingerabdrücke aufzeichnen, die eine Abweichung nach Schritt, Phase, Modul und Rank lokalisieren.</translation>
    </message>
    <message>
        <source>Reduce logged metrics across all ranks; otherwise only rank 0 is logged.</source>
        <translation>Geloggte Metriken über alle Ranks reduzieren; sonst wird nur Rank 0 geloggt.</translation>
    </message>
    <message>
        <source>Replaces or adds the script&apos;s argument NAME.</source>
        <translation>Ersetzt oder ergänzt das Argument NAME des Skripts.</translation>
    </message>
    <message>
        <source>Reshuffle each epoch</source>
        <translation>Jede Epoche neu mischen</translation>
    </message>
    <message>
        <source>SGD&apos;s momentum, or Adam&apos;s first beta.</source>
        <translation>Das Momentum von SGD oder das erste Beta von Adam.</translation>
    </message>
    <message>
        <source>Schedule</source>
        <translation>Schedule</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>Seed</translation>
    </message>
    <message>
        <source>Sets the environment variable NAME for the training processes.</source>
        <translation>Setzt die Umgebungsvariable NAME für die Trainingsprozesse.</translation>
    </message>
    <message>
        <source>Sets the variable NAME for the training processes.</source>
        <translation>Setzt die Variable NAME für die Trainingsprozesse.</translation>
    </message>
    <message>
        <source>Setting &quot;%1&quot; has no value. Use NAME=VALUE.</source>
        <translation>Die Einstellung „%1“ hat keinen Wert. Verwenden Sie NAME=VALUE.</translation>
    </message>
    <message>
        <source>Shuffle</source>
        <translation>Mischen</translation>
    </message>
    <message>
        <source>Shuffle the training samples.</source>
        <translation>Die Trainings-Samples mischen.</translation>
    </message>
    <message>
        <source>Size of a DDP gradient bucket for all-reduce, in megabytes.</source>
        <translation>Größe eines DDP-Gradienten-Buckets für All-Reduce, in Megabyte.</translation>
    </message>
    <message>
        <source>Sizes</source>
        <translation>Größen</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>Schritte</translation>
    </message>
    <message>
        <source>Steps to trace in full</source>
        <translation>Schritte mit vollem Trace</translation>
    </message>
    <message>
        <source>Synchronize batch norm</source>
        <translation>Batch-Norm synchronisieren</translation>
    </message>
    <message>
        <source>Synchronize metrics</source>
        <translation>Metriken synchronisieren</translation>
    </message>
    <message>
        <source>TF32</source>
        <translation>TF32</translation>
    </message>
    <message>
        <source>The optimizer&apos;s base learning rate.</source>
        <translation>Die Basis-Lernrate des Optimizers.</translation>
    </message>
    <message>
        <source>Threads</source>
        <translation>Threads</translation>
    </message>
    <message>
        <source>Time steps after which the recurrent state is detached. 0 disables truncation.</source>
        <translation>Zeitschritte, nach denen der rekurrente Zustand vom Graphen getrennt wird. 0 deaktiviert das.</translation>
    </message>
    <message>
        <source>Trace</source>
        <translation>Trace</translation>
    </message>
    <message>
        <source>Trace compiled code</source>
        <translation>Trace für kompilierten Code</translation>
    </message>
    <message>
        <source>Trace the modules inside torch.compile regions. This changes operator fusion.</source>
        <translation>Die Module in torch.compile-Bereichen in den Trace aufnehmen. Das ändert die Operatorfusion.</translation>
    </message>
    <message>
        <source>Truncate backpropagation</source>
        <translation>Backpropagation kürzen</translation>
    </message>
    <message>
        <source>Unknown setting &quot;%1&quot;. Available settings: %2, env.NAME, arg.NAME.</source>
        <translation>Unbekannte Einstellung „%1“. Verfügbare Einstellungen: %2, env.NAME, arg.NAME.</translation>
    </message>
    <message>
        <source>Use only bitwise reproducible algorithms.</source>
        <translation>Nur bitweise reproduzierbare Algorithmen verwenden.</translation>
    </message>
    <message>
        <source>Use the same sample order for every world_size; otherwise a single rank shuffles as DataLoader does.</source>
        <translation>Für jede world_size dieselbe Reihenfolge der Samples verwenden; sonst mischt ein einzelner Rank wie DataLoader.</translation>
    </message>
    <message>
        <source>Validation interval in steps; the last step is also validated. 0 disables validation.</source>
        <translation>Validierungsintervall in Schritten; der letzte Schritt wird ebenfalls validiert. 0 deaktiviert die Validierung.</translation>
    </message>
    <message>
        <source>Weight decay</source>
        <translation>Weight Decay</translation>
    </message>
    <message>
        <source>auto selects a GPU if one is available.</source>
        <translation>auto wählt eine GPU, falls eine verfügbar ist.</translation>
    </message>
    <message>
        <source>bf16 and fp16 use autocast; fp16 also uses loss scaling. A command accepts only fp32, which disables autocast and 16-bit casts.</source>
        <translation>bf16 und fp16 verwenden Autocast, fp16 auch Loss Scaling. Ein Befehl akzeptiert nur fp32, das Autocast und 16-Bit-Konvertierungen deaktiviert.</translation>
    </message>
    <message>
        <source>both</source>
        <translation>beide</translation>
    </message>
    <message>
        <source>commands</source>
        <translation>Befehle</translation>
    </message>
    <message>
        <source>default overrides</source>
        <translation>abweichende Standardwerte</translation>
    </message>
    <message>
        <source>description</source>
        <translation>Beschreibung</translation>
    </message>
    <message>
        <source>model</source>
        <translation>Modell</translation>
    </message>
    <message>
        <source>recipe</source>
        <translation>Rezept</translation>
    </message>
    <message>
        <source>recipe default</source>
        <translation>Standardwert für Rezepte</translation>
    </message>
    <message>
        <source>recipes</source>
        <translation>Rezepte</translation>
    </message>
    <message>
        <source>scope</source>
        <translation>Geltungsbereich</translation>
    </message>
    <message>
        <source>setting</source>
        <translation>Einstellung</translation>
    </message>
</context>
<context>
    <name>Status</name>
    <message>
        <source>cancelled</source>
        <translation>abgebrochen</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>gescheitert</translation>
    </message>
    <message>
        <source>finished</source>
        <translation>fertig</translation>
    </message>
    <message>
        <source>imported</source>
        <translation>importiert</translation>
    </message>
    <message>
        <source>running</source>
        <translation>läuft</translation>
    </message>
</context>
<context>
    <name>Terminal</name>
    <message>
        <source>&quot;%1&quot; and &quot;%2&quot; both resolve to run &quot;%3&quot; from %4. A directory name refers to the directory&apos;s current contents.</source>
        <translation>„%1“ und „%2“ verweisen beide auf den Lauf „%3“ aus %4. Ein Verzeichnisname bezieht sich auf den aktuellen Inhalt des Verzeichnisses.</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is neither a command nor a file or directory. See &quot;rundiff --help&quot;.</source>
        <translation>„%1“ ist weder ein Befehl noch eine Datei oder ein Verzeichnis. Siehe „rundiff --help“.</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is neither a run in %2 nor a file or directory. See &quot;rundiff list&quot;.</source>
        <translation>„%1“ ist weder ein Lauf in %2 noch eine Datei oder ein Verzeichnis. Siehe „rundiff list“.</translation>
    </message>
    <message>
        <source>%1 contains %2 attempts. Using the latest, &quot;%3&quot;.</source>
        <translation>%1 enthält %2 Anläufe. Verwendet wird der neueste, „%3“.</translation>
    </message>
    <message>
        <source>%1 contains %2 runs, such as &quot;%3&quot; and &quot;%4&quot;. Specify one of them.</source>
        <translation>%1 enthält %2 Läufe, etwa „%3“ und „%4“. Geben Sie einen davon an.</translation>
    </message>
    <message>
        <source>%1 could not be imported.</source>
        <translation>%1 ließ sich nicht importieren.</translation>
    </message>
    <message>
        <source>%1 could not be imported. To use the stored run with that name, rename it or change the working directory.</source>
        <translation>%1 konnte nicht importiert werden. Um den gespeicherten Lauf dieses Namens zu verwenden, benennen Sie ihn um oder wechseln Sie das Arbeitsverzeichnis.</translation>
    </message>
    <message numerus="yes">
        <source>%1 failed after %n step(s), which are kept. %2</source>
        <translation>
            <numerusform>%1 ist nach %n Schritt gescheitert, der erhalten bleibt. %2</numerusform>
            <numerusform>%1 ist nach %n Schritten gescheitert, die erhalten bleiben. %2</numerusform>
        </translation>
    </message>
    <message>
        <source>%1 finished without logging a metric.</source>
        <translation>%1 wurde beendet, ohne eine Metrik zu loggen.</translation>
    </message>
    <message>
        <source>%1 finished: %2</source>
        <translation>%1 ist fertig: %2</translation>
    </message>
    <message>
        <source>%1 has no runs yet. Try &quot;rundiff import DIR&quot; or &quot;rundiff train lenet&quot;.</source>
        <translation>%1 enthält noch keine Läufe. Versuchen Sie „rundiff import DIR“ oder „rundiff train lenet“.</translation>
    </message>
    <message>
        <source>%1 is still running. Stop it first.</source>
        <translation>%1 läuft noch. Den Lauf zuerst stoppen.</translation>
    </message>
    <message numerus="yes">
        <source>%1 was cancelled after %n step(s), which are kept.</source>
        <translation>
            <numerusform>%1 wurde nach %n Schritt abgebrochen, der erhalten bleibt.</numerusform>
            <numerusform>%1 wurde nach %n Schritten abgebrochen, die erhalten bleiben.</numerusform>
        </translation>
    </message>
    <message>
        <source>%1, %2 s left</source>
        <translation>%1, noch %2 s</translation>
    </message>
    <message>
        <source>%1: %2/%3</source>
        <translation>%1: %2/%3</translation>
    </message>
    <message>
        <source>(counted)</source>
        <translation>(gezählt)</translation>
    </message>
    <message>
        <source>A run named &quot;%1&quot; already exists. Choose another --name.</source>
        <translation>Ein Lauf namens „%1“ existiert bereits. Wählen Sie einen anderen --name.</translation>
    </message>
    <message>
        <source>AXIS</source>
        <translation>ACHSE</translation>
    </message>
    <message>
        <source>Allow it?</source>
        <translation>Erlauben?</translation>
    </message>
    <message>
        <source>An untrusted run would execute:</source>
        <translation>Ein nicht vertrauenswürdiger Lauf würde Folgendes ausführen:</translation>
    </message>
    <message>
        <source>Cannot open the window: DISPLAY and WAYLAND_DISPLAY are not set. See &quot;rundiff --help&quot; for commands that need no display.</source>
        <translation>Das Fenster kann nicht geöffnet werden: DISPLAY und WAYLAND_DISPLAY sind nicht gesetzt. „rundiff --help“ nennt Befehle, die kein Display benötigen.</translation>
    </message>
    <message>
        <source>Cannot start %1: %2</source>
        <translation>%1 lässt sich nicht starten: %2</translation>
    </message>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>%1 lässt sich nicht schreiben: %2</translation>
    </message>
    <message>
        <source>Cannot write the complete result to standard output.</source>
        <translation>Das Ergebnis kann nicht vollständig auf die Standardausgabe geschrieben werden.</translation>
    </message>
    <message>
        <source>Command output: %1</source>
        <translation>Ausgabe des Befehls: %1</translation>
    </message>
    <message>
        <source>Deleted runs are kept in %1 for a week. To restore one, import its file.</source>
        <translation>Gelöschte Läufe bleiben eine Woche in %1. Importieren Sie die Datei eines Laufs, um ihn wiederherzustellen.</translation>
    </message>
    <message>
        <source>FIRST</source>
        <translation>ERSTER</translation>
    </message>
    <message>
        <source>Importing: %1%</source>
        <translation>Import: %1 %</translation>
    </message>
    <message>
        <source>Invalid --pair &quot;%2&quot;: expected A=B, where A is a metric of %1 and B a metric of the other run.</source>
        <translation>Ungültiges --pair „%2“: Erwartet wird A=B, wobei A eine Metrik von %1 und B eine Metrik des anderen Laufs ist.</translation>
    </message>
    <message>
        <source>Invalid --unset &quot;%1&quot;: expected a setting name such as arg.NAME or env.NAME.</source>
        <translation>Ungültiges --unset „%1“: Erwartet wird der Name einer Einstellung wie arg.NAME oder env.NAME.</translation>
    </message>
    <message>
        <source>LAST</source>
        <translation>LETZTER</translation>
    </message>
    <message>
        <source>LAST STEP</source>
        <translation>LETZTER SCHRITT</translation>
    </message>
    <message>
        <source>METRIC</source>
        <translation>METRIK</translation>
    </message>
    <message>
        <source>METRICS</source>
        <translation>METRIKEN</translation>
    </message>
    <message>
        <source>NAME</source>
        <translation>NAME</translation>
    </message>
    <message>
        <source>Overwrite them?</source>
        <translation>Überschreiben?</translation>
    </message>
    <message>
        <source>POINTS</source>
        <translation>PUNKTE</translation>
    </message>
    <message>
        <source>RUN is required: rundiff rerun RUN --set K=V [-- COMMAND...]</source>
        <translation>RUN ist erforderlich: rundiff rerun RUN --set K=V [-- COMMAND...]</translation>
    </message>
    <message>
        <source>Rank logs: %1</source>
        <translation>Logs der Ranks: %1</translation>
    </message>
    <message>
        <source>Recording into the workspace %1 instead.</source>
        <translation>Stattdessen wird in den Arbeitsbereich %1 aufgezeichnet.</translation>
    </message>
    <message>
        <source>Run &quot;%1&quot; does not exist in workspace %2. See &quot;rundiff list&quot;.</source>
        <translation>Der Lauf „%1“ existiert im Arbeitsbereich %2 nicht. Siehe „rundiff list“.</translation>
    </message>
    <message>
        <source>SAMPLE</source>
        <translation>BEISPIEL</translation>
    </message>
    <message>
        <source>STATUS</source>
        <translation>STATUS</translation>
    </message>
    <message>
        <source>Secret %1 was set for the baseline, but is not set now.</source>
        <translation>Das Secret %1 war für die Baseline gesetzt, ist es jetzt aber nicht.</translation>
    </message>
    <message>
        <source>The bisection was interrupted. Run the same command to resume it.</source>
        <translation>Die Bisektion wurde unterbrochen. Führen Sie denselben Befehl aus, um sie fortzusetzen.</translation>
    </message>
    <message>
        <source>The command must follow &quot;--&quot;: rundiff record -- python train.py</source>
        <translation>Vor den Befehl gehört „--“: rundiff record -- python train.py</translation>
    </message>
    <message>
        <source>The import was cancelled. Number of runs stored: %1.</source>
        <translation>Der Import wurde abgebrochen. Anzahl gespeicherter Läufe: %1.</translation>
    </message>
    <message>
        <source>The report has no charts: %1</source>
        <translation>Der Bericht hat keine Diagramme: %1</translation>
    </message>
    <message>
        <source>The rerun will probably overwrite these baseline files:</source>
        <translation>Die Wiederholung überschreibt wahrscheinlich diese Dateien der Baseline:</translation>
    </message>
    <message>
        <source>To see the evidence, run: %1</source>
        <translation>Für die Belege: %1</translation>
    </message>
    <message>
        <source>Try: %1</source>
        <translation>Vorschlag: %1</translation>
    </message>
    <message>
        <source>Value of secret %1 (Enter to skip):</source>
        <translation>Wert des Secrets %1 (Enter zum Überspringen):</translation>
    </message>
    <message>
        <source>Value of secret %1:</source>
        <translation>Wert des Secrets %1:</translation>
    </message>
    <message>
        <source>Wrote %1. With it, tensors.pt holds that module&apos;s weights and inputs, and nothing else of the model or the data.</source>
        <translation>%1 wurde geschrieben. Daneben enthält tensors.pt die Gewichte und Eingaben dieses Moduls und sonst nichts vom Modell oder den Daten.</translation>
    </message>
    <message>
        <source>bisect requires a baseline and a diverging run, or a baseline and --python with a list of interpreters.</source>
        <translation>bisect erfordert eine Baseline und einen abweichenden Lauf oder eine Baseline und --python mit einer Liste von Interpretern.</translation>
    </message>
    <message>
        <source>compare requires a second RUN, or a group of runs after --vs.</source>
        <translation>compare erfordert einen zweiten RUN oder eine Gruppe von Läufen nach --vs.</translation>
    </message>
    <message>
        <source>error: %1</source>
        <translation>Fehler: %1</translation>
    </message>
    <message>
        <source>export requires either RUN arguments or --all.</source>
        <translation>export erfordert entweder RUN-Argumente oder --all.</translation>
    </message>
    <message>
        <source>replay requires two runs. For one run, use rundiff check --replay RUN.</source>
        <translation>replay benötigt zwei Läufe. Verwenden Sie für einen Lauf rundiff check --replay RUN.</translation>
    </message>
    <message>
        <source>unreadable</source>
        <translation>unlesbar</translation>
    </message>
    <message>
        <source>warning: %1</source>
        <translation>Warnung: %1</translation>
    </message>
</context>
<context>
    <name>Verdict</name>
    <message>
        <source>%1 (%2 times the steps)</source>
        <translation>%1 (%2-mal so viele Schritte)</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1 (%2)</translation>
    </message>
    <message>
        <source>%1 does not log %2.</source>
        <translation>%1 protokolliert %2 nicht.</translation>
    </message>
    <message>
        <source>%1 evaluates %2 samples and %3 evaluates %4</source>
        <translation>%1 evaluiert %2 Samples, %3 dagegen %4</translation>
    </message>
    <message>
        <source>%1 failed after step %2.</source>
        <translation>%1 ist nach Schritt %2 fehlgeschlagen.</translation>
    </message>
    <message>
        <source>%1 has a loss spike at step %2: %3 rises from %4 to %5 and then recovers.</source>
        <translation>%1 hat in Schritt %2 eine Loss-Spitze: %3 steigt von %4 auf %5 und erholt sich dann.</translation>
    </message>
    <message>
        <source>%1 has no value of %2, which %3 logs.</source>
        <translation>%1 hat keinen Wert für %2, das %3 loggt.</translation>
    </message>
    <message>
        <source>%1 higher</source>
        <translation>%1 höher</translation>
    </message>
    <message>
        <source>%1 is %2 in %3 and %4 in %5</source>
        <translation>%1 ist %2 in %3 und %4 in %5</translation>
    </message>
    <message>
        <source>%1 is NaN or infinite in %2 from step %3 on.</source>
        <translation>%1 ist in %2 ab Schritt %3 NaN oder unendlich.</translation>
    </message>
    <message>
        <source>%1 is NaN or infinite in %2 from step %3 to %4.</source>
        <translation>%1 ist in %2 von Schritt %3 bis %4 NaN oder unendlich.</translation>
    </message>
    <message>
        <source>%1 is an outlier: its last-quarter mean of %2 is %3 vs. %4 for the other seeds of its group.</source>
        <translation>%1 ist ein Ausreißer: Der Mittelwert von %2 im letzten Viertel ist %3 gegenüber %4 bei den anderen Seeds der Gruppe.</translation>
    </message>
    <message>
        <source>%1 is still running, at step %2.</source>
        <translation>%1 läuft noch, bei Schritt %2.</translation>
    </message>
    <message>
        <source>%1 is tied to another parameter in only one run</source>
        <translation>%1 ist nur in einem Lauf an einen anderen Parameter gekoppelt</translation>
    </message>
    <message>
        <source>%1 logged no metrics.</source>
        <translation>%1 hat keine Metriken protokolliert.</translation>
    </message>
    <message>
        <source>%1 lower</source>
        <translation>%1 niedriger</translation>
    </message>
    <message>
        <source>%1 omitted as unlikely to matter, such as paths; --json lists all</source>
        <translation>%1 als vermutlich unerheblich ausgelassen, etwa Pfade; --json listet alle auf</translation>
    </message>
    <message>
        <source>%1 repeats the batches of its first epoch</source>
        <translation>%1 wiederholt die Batches seiner ersten Epoche</translation>
    </message>
    <message>
        <source>%1 stopped early at step %2, before the training length set by %3.</source>
        <translation>%1 endet in Schritt %2, deutlich vor dem durch %3 gesetzten Limit.</translation>
    </message>
    <message>
        <source>%1 stops at step %2 and %3 at step %4, although their step and epoch limits do not explain the difference.</source>
        <translation>%1 endet bei Schritt %2 und %3 bei Schritt %4, und keine Einstellung für Schritte oder Epochen erklärt das.</translation>
    </message>
    <message>
        <source>%1 stops early, at step %2; %3 continues to step %4.</source>
        <translation>%1 endet vorzeitig in Schritt %2; %3 läuft bis Schritt %4.</translation>
    </message>
    <message>
        <source>%1 stops logging %2 at step %3, and %4 logs it up to step %5.</source>
        <translation>%1 loggt %2 nur bis Schritt %3, %4 dagegen bis Schritt %5.</translation>
    </message>
    <message>
        <source>%1 was cancelled after step %2.</source>
        <translation>%1 wurde nach Schritt %2 abgebrochen.</translation>
    </message>
    <message>
        <source>%1 was not compared, since the runs log it at different steps.</source>
        <translation>%1 wurde nicht verglichen, da die Läufe es bei verschiedenen Schritten loggen.</translation>
    </message>
    <message>
        <source>%1 worsens from %2 to %3 in %4 after step %5, where the baseline ends.</source>
        <translation>%1 verschlechtert sich in %4 nach Schritt %5, wo die Baseline endet, von %2 auf %3.</translation>
    </message>
    <message>
        <source>%1, %2 seed SDs</source>
        <translation>%1, %2 Seed-SD</translation>
    </message>
    <message>
        <source>%1, on rank %2</source>
        <translation>%1, auf Rank %2</translation>
    </message>
    <message>
        <source>%3 %6: final %1 is %2 vs. %4 in %5.</source>
        <translation>%3 %6: Der Endwert von %1 ist %2 gegenüber %4 in %5.</translation>
    </message>
    <message>
        <source>(informational)</source>
        <translation>(informativ)</translation>
    </message>
    <message>
        <source>(none)</source>
        <translation>(fehlt)</translation>
    </message>
    <message>
        <source>Additional missing-evidence entries, listed by --json: %1.</source>
        <translation>Weitere Einträge zu fehlenden Belegen, die --json auflistet: %1.</translation>
    </message>
    <message>
        <source>At step %1, %2 is %3 in %4 and %5 in %6. That is a bug unless the script derives the value from evaluation results.</source>
        <translation>In Schritt %1 ist %2 %3 in %4 und %5 in %6. Das ist ein Fehler, sofern das Skript den Wert nicht aus Evaluationsergebnissen ableitet.</translation>
    </message>
    <message>
        <source>Causes</source>
        <translation>Ursachen</translation>
    </message>
    <message>
        <source>Check how the script sets this option.</source>
        <translation>Prüfen, wie das Skript diese Option setzt.</translation>
    </message>
    <message>
        <source>Compare a run that finished.</source>
        <translation>Einen abgeschlossenen Lauf vergleichen.</translation>
    </message>
    <message>
        <source>Compare again after the run has finished.</source>
        <translation>Erneut vergleichen, wenn er abgeschlossen ist.</translation>
    </message>
    <message>
        <source>Compare complete runs. If one side is shorter by design, make it the baseline.</source>
        <translation>Vollständige Läufe vergleichen. Ist eine Seite absichtlich kürzer, diese zur Baseline machen.</translation>
    </message>
    <message>
        <source>Compare several seeds of each, or both runs in float32.</source>
        <translation>Mehrere Seeds von jedem oder beide Läufe in float32 vergleichen.</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>Unterschiede</translation>
    </message>
    <message>
        <source>Diverged at about step %1 (between %2 and %3), in %4.</source>
        <translation>Abweichung etwa bei Schritt %1 (zwischen %2 und %3), in %4.</translation>
    </message>
    <message>
        <source>Diverged at step %1, %2: %3.</source>
        <translation>Abweichung bei Schritt %1, %2: %3.</translation>
    </message>
    <message>
        <source>Diverged at step %1, where %2 becomes NaN or blows up in one run.</source>
        <translation>Abweichung bei Schritt %1, wo %2 in einem Lauf NaN wird oder explodiert.</translation>
    </message>
    <message>
        <source>Diverged at step %1: %2 %3</source>
        <translation>Abweichung bei Schritt %1: %2 %3</translation>
    </message>
    <message>
        <source>Diverged at step %1: %2.</source>
        <translation>Abweichung bei Schritt %1: %2.</translation>
    </message>
    <message>
        <source>Diverged by step %1, in %2.</source>
        <translation>Abweichung spätestens bei Schritt %1, in %2.</translation>
    </message>
    <message>
        <source>Diverged in the step counter: %1 logs the values of %2 at different steps. After aligning the steps, %3 matches within rounding error up to step %4.</source>
        <translation>Abweichung im Schrittzähler: %1 protokolliert die Werte von %2 in anderen Schritten. Nach Ausrichtung der Schritte stimmt %3 bis Schritt %4 bis auf Rundungsfehler überein.</translation>
    </message>
    <message>
        <source>Error origins</source>
        <translation>Fehlerursprünge</translation>
    </message>
    <message>
        <source>Excluded from the statistics as incomplete: %1.</source>
        <translation>Als unvollständig von der Statistik ausgeschlossen: %1.</translation>
    </message>
    <message>
        <source>Faults on both sides</source>
        <translation>Fehler auf beiden Seiten</translation>
    </message>
    <message>
        <source>Final %1 is %2 in %3 vs. %4 in %5.</source>
        <translation>Der Endwert von %1 ist %2 in %3 gegenüber %4 in %5.</translation>
    </message>
    <message>
        <source>From step %1 the runs use different random numbers, first %2, so later tensors are not compared.</source>
        <translation>Ab Schritt %1 verwenden die Läufe verschiedene Zufallszahlen, zuerst %2; spätere Tensoren werden daher nicht verglichen.</translation>
    </message>
    <message>
        <source>From step %1, %2 of %3 is %4 in %5 and %6 in %7, and rounding error in the module&apos;s inputs hides the effect.</source>
        <translation>Ab Schritt %1 ist %2 von %3 %4 in %5 und %6 in %7, und Rundungsfehler in den Eingaben des Moduls verdecken die Wirkung.</translation>
    </message>
    <message>
        <source>Further origins, listed by --json: %1.</source>
        <translation>Weitere Ursprünge, aufgelistet mit --json: %1.</translation>
    </message>
    <message>
        <source>Identical: every traced tensor of %1 and %2 is bitwise identical up to step %3.</source>
        <translation>Identisch: Jeder aufgezeichnete Tensor von %1 und %2 ist bis Schritt %3 bitgleich.</translation>
    </message>
    <message>
        <source>Identical: the compared metrics of %1 and %2 are bitwise identical up to step %3.</source>
        <translation>Identisch: Die verglichenen Metriken von %1 und %2 sind bis Schritt %3 bitgleich.</translation>
    </message>
    <message>
        <source>Identical: the compared metrics of %1 and %2 match to all logged digits up to step %3.</source>
        <translation>Identisch: Die verglichenen Metriken von %1 und %2 stimmen bis Schritt %3 in allen protokollierten Stellen überein.</translation>
    </message>
    <message>
        <source>If the metric has a different name in that run, use --pair; otherwise select the metrics to compare with rundiff compare --metric.</source>
        <translation>Hat die Metrik in diesem Lauf einen anderen Namen, --pair verwenden; andernfalls die Metriken mit rundiff compare --metric auswählen.</translation>
    </message>
    <message>
        <source>Inspect the outlier run, or exclude it from its group.</source>
        <translation>Diesen Lauf untersuchen oder aus seiner Gruppe ausschließen.</translation>
    </message>
    <message>
        <source>Log the metric at the same steps, or select the other metrics with rundiff compare --metric.</source>
        <translation>Bei denselben Schritten loggen oder die anderen Metriken mit rundiff compare --metric wählen.</translation>
    </message>
    <message>
        <source>Metrics</source>
        <translation>Metriken</translation>
    </message>
    <message>
        <source>No fault found in the curves of %1. It has no trace, so its ranks, data and gradients were not checked.</source>
        <translation>Kein Fehler in den Kurven von %1 gefunden. Der Lauf hat keinen Trace, daher wurden Ranks, Daten und Gradienten nicht geprüft.</translation>
    </message>
    <message>
        <source>No fault found in the curves or the trace of %1.</source>
        <translation>Kein Fehler in den Kurven oder im Trace von %1 gefunden.</translation>
    </message>
    <message>
        <source>Noise: the difference between the groups is within seed variance, and a final difference above %1 is ruled out.</source>
        <translation>Rauschen: Der Unterschied zwischen den Gruppen liegt innerhalb der Seed-Varianz, und eine Enddifferenz über %1 ist ausgeschlossen.</translation>
    </message>
    <message>
        <source>Not compared, because the runs do not log them at the same steps: %1.</source>
        <translation>Nicht verglichen, weil die Läufe sie nicht in denselben Schritten protokollieren: %1.</translation>
    </message>
    <message>
        <source>Not traced: %1</source>
        <translation>Nicht aufgezeichnet: %1</translation>
    </message>
    <message>
        <source>Replay</source>
        <translation>Replay</translation>
    </message>
    <message>
        <source>Rerun with --lockstep to check every step.</source>
        <translation>Mit --lockstep wiederholen, um jeden Schritt zu prüfen.</translation>
    </message>
    <message>
        <source>Rerun with --lockstep to verify the remaining steps.</source>
        <translation>Zur Prüfung mit --lockstep wiederholen.</translation>
    </message>
    <message>
        <source>Rounding only: %1 and %2 match within rounding error at every step up to %3.</source>
        <translation>Nur Rundung: %1 und %2 stimmen in jedem Schritt bis %3 bis auf Rundungsfehler überein.</translation>
    </message>
    <message>
        <source>Rounding only: %1 and %2 match within rounding error up to step %3, and within step-to-step noise after that.</source>
        <translation>Nur Rundung: %1 und %2 stimmen bis Schritt %3 bis auf Rundungsfehler überein und danach im Rahmen des Rauschens von Schritt zu Schritt.</translation>
    </message>
    <message>
        <source>Rounding only: the traced tensors of %1 and %2 match within rounding error at every step up to %3.</source>
        <translation>Nur Rundung: Die aufgezeichneten Tensoren von %1 und %2 stimmen in jedem Schritt bis %3 bis auf Rundungsfehler überein.</translation>
    </message>
    <message>
        <source>Rounding only: the traced tensors of %1 and %2 match within rounding error up to step %3, and their curves match within step-to-step noise after that.</source>
        <translation>Nur Rundung: Die aufgezeichneten Tensoren von %1 und %2 stimmen bis Schritt %3 bis auf Rundungsfehler überein, und ihre Kurven danach im Rahmen des Rauschens von Schritt zu Schritt.</translation>
    </message>
    <message>
        <source>Step %1 has only per-phase summaries. To find the module, rerun both runs with trace_steps=%1:%1.</source>
        <translation>Schritt %1 hat nur Zusammenfassungen pro Phase. Um das Modul zu finden, beide Läufe mit trace_steps=%1:%1 wiederholen.</translation>
    </message>
    <message>
        <source>Step %1, %2: relative error %3, a fault.</source>
        <translation>Schritt %1, %2: relativer Fehler %3, ein Defekt.</translation>
    </message>
    <message>
        <source>Step %1, %2: relative error %3, which does not propagate.</source>
        <translation>Schritt %1, %2: relativer Fehler %3, der sich nicht fortpflanzt.</translation>
    </message>
    <message>
        <source>Step %1, %2: relative error %3, which propagates.</source>
        <translation>Schritt %1, %2: relativer Fehler %3, der sich fortpflanzt.</translation>
    </message>
    <message>
        <source>Suggested reruns</source>
        <translation>Empfohlene Wiederholungen</translation>
    </message>
    <message>
        <source>That rules out a relative error above %1 in any traced activation or activation gradient in steps 0 to %2.</source>
        <translation>Das schließt einen relativen Fehler über %1 in allen aufgezeichneten Aktivierungen und ihren Gradienten in den Schritten 0 bis %2 aus.</translation>
    </message>
    <message>
        <source>The difference appears too early to distinguish a bug from rounding error or a different RNG state. Trace both runs with rundiff record, or compare several seeds of each.</source>
        <translation>Das ist zu früh, um einen Fehler von Rundungsfehlern oder einem anderen RNG-Zustand zu unterscheiden. Beide Läufe mit rundiff record aufzeichnen oder je mehrere Seeds vergleichen.</translation>
    </message>
    <message>
        <source>The difference exceeds typical seed variance, but one seed per configuration cannot exclude seed variance.</source>
        <translation>Der Unterschied übersteigt die übliche Seed-Varianz, aber ein Lauf pro Seite kann sie nicht ausschließen.</translation>
    </message>
    <message>
        <source>The evaluations were not compared, since their samples, RNG states or steps differ.</source>
        <translation>Die Evaluationen wurden nicht verglichen, da sich ihre Samples, RNG-Zustände oder Schritte unterscheiden.</translation>
    </message>
    <message>
        <source>The inside of %1 is not traced in both runs, so the fault may be in any of its submodules.</source>
        <translation>Das Innere von %1 ist nicht in beiden Läufen aufgezeichnet, daher kann der Fehler in jedem Untermodul liegen.</translation>
    </message>
    <message>
        <source>The last-quarter mean is %1 (%2) vs. %3.</source>
        <translation>Der Mittelwert im letzten Viertel ist %1 (%2) gegenüber %3.</translation>
    </message>
    <message>
        <source>The last-quarter mean is %6 vs. %7, a difference of %1 seed standard deviations (SD %2, %3 vs. %4 seeds, p = %5).</source>
        <translation>Der Mittelwert im letzten Viertel ist %6 gegenüber %7, eine Differenz von %1 Seed-Standardabweichungen (SD %2, %3 gegenüber %4 Seeds, p = %5).</translation>
    </message>
    <message>
        <source>The runs have different lengths and are compared up to step %1; the longest continues to step %2.</source>
        <translation>Die Läufe sind verschieden lang und werden bis Schritt %1 verglichen; der längste reicht bis Schritt %2.</translation>
    </message>
    <message>
        <source>The runs share no loss or quality metric, so the verdict is based on unrecognized metrics: %1. Select different ones with rundiff compare --metric.</source>
        <translation>Die Läufe haben keine gemeinsame Loss- oder Qualitätsmetrik, daher beruht das Ergebnis auf nicht erkannten Metriken: %1. Andere mit rundiff compare --metric auswählen.</translation>
    </message>
    <message>
        <source>The runs share no values before step %1.</source>
        <translation>Vor Schritt %1 haben die Läufe keine gemeinsamen Werte.</translation>
    </message>
    <message>
        <source>The step-to-step noise of %1 is up to %2 times as large in %3 as in %4.</source>
        <translation>Das Rauschen von %1 von Schritt zu Schritt ist in %3 bis zu %2-mal so groß wie in %4.</translation>
    </message>
    <message>
        <source>The trace of %1 is incomplete and may miss a difference. %2</source>
        <translation>Der Trace von %1 ist unvollständig und kann einen Unterschied übersehen. %2</translation>
    </message>
    <message>
        <source>To compare only logged metrics, use rundiff compare --metric.</source>
        <translation>Für einen Befund allein nach den Kurven diese mit rundiff compare --metric wählen.</translation>
    </message>
    <message>
        <source>To exclude this metric, select the others with rundiff compare --metric.</source>
        <translation>Falls das erwartet ist, die anderen Metriken mit rundiff compare --metric wählen.</translation>
    </message>
    <message>
        <source>Undecided: %1 %2</source>
        <translation>Unklar: %1 %2</translation>
    </message>
    <message>
        <source>Undecided: %1 The available data shows no divergence. %2</source>
        <translation>Unklar: %1 Die vorhandenen Daten zeigen keine Abweichung. %2</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 are bitwise identical before step %3, and then differ by about one unit of 16-bit rounding. A small change or another kernel can cause that. Compare both runs in float32.</source>
        <translation>Unklar: %1 und %2 sind vor Schritt %3 bitweise identisch und unterscheiden sich dann um etwa eine 16-Bit-Rundungseinheit. Eine kleine Änderung oder ein anderer Kernel kann das bewirken. Beide Läufe in float32 vergleichen.</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 are bitwise identical until step %3 and drift apart from there. The cause may be a small change in the training or different floating-point rounding, for example after a move to other hardware.</source>
        <translation>Unklar: %1 und %2 sind bis Schritt %3 bitgleich und driften von dort auseinander. Ursache kann eine kleine Änderung im Training oder andere Gleitkommarundung sein, etwa nach einem Wechsel der Hardware.</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 differ by more than typical rounding error from the first step, but no single operation introduces the error. %3</source>
        <translation>Unklar: %1 und %2 unterscheiden sich vom ersten Schritt an um mehr als den üblichen Rundungsfehler, aber keine einzelne Operation verursacht den Fehler. %3</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 differ from the first step, so seed variance may explain the difference. Use the same seed and RNG state in both runs to find the first divergent step, or compare several seeds of each.</source>
        <translation>Unklar: %1 und %2 unterscheiden sich vom ersten Schritt an, daher kann die Seed-Varianz den Unterschied erklären. In beiden Läufen denselben Seed und RNG-Zustand verwenden, um den ersten divergenten Schritt zu finden, oder je mehrere Seeds vergleichen.</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 have the same seed, but differ from step %3.</source>
        <translation>Unklar: %1 und %2 haben denselben Seed, unterscheiden sich aber ab Schritt %3.</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 match at first, but differ from step %3.</source>
        <translation>Unklar: %1 und %2 stimmen anfangs überein, unterscheiden sich aber ab Schritt %3.</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 match within rounding error up to step %3 and then drift apart. Either accumulated rounding error or the changed settings or learning rate could explain that. Rerun %1 with one change at a time.</source>
        <translation>Unklar: %1 und %2 stimmen bis Schritt %3 bis auf Rundungsfehler überein und driften dann auseinander. Das können akkumulierte Rundungsfehler oder die geänderten Einstellungen oder die Lernrate erklären. %1 mit jeweils einer Änderung wiederholen.</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 match within rounding error up to step %3, then drift apart by more than their step-to-step noise. Accumulated rounding error alone can cause that; compare several seeds of each to check.</source>
        <translation>Unklar: %1 und %2 stimmen bis Schritt %3 bis auf Rundungsfehler überein und driften dann stärker auseinander als ihr Rauschen von Schritt zu Schritt. Akkumulierte Rundungsfehler allein können das bewirken; zur Prüfung je mehrere Seeds vergleichen.</translation>
    </message>
    <message>
        <source>Undecided: %2 and %3 use different random numbers from step %1, first %4, so seed variance may explain the difference.</source>
        <translation>Unklar: %2 und %3 verwenden ab Schritt %1 verschiedene Zufallszahlen, zuerst %4; daher kann die Seed-Varianz den Unterschied erklären.</translation>
    </message>
    <message>
        <source>Undecided: at step %1, %2. That exceeds rounding error, but accumulated rounding error could explain it. Log every step of both runs at full precision, or trace them with rundiff record.</source>
        <translation>Unklar: In Schritt %1 gilt: %2. Das übersteigt den Rundungsfehler, könnte aber durch akkumulierte Rundungsfehler entstanden sein. Jeden Schritt beider Läufe in voller Genauigkeit protokollieren oder sie mit rundiff record aufzeichnen.</translation>
    </message>
    <message>
        <source>Undecided: from step %1, %2 and %3 differ in %4 (%5 phase) by more than rounding error usually explains, but too little to prove a fault. Compare both runs in float32.</source>
        <translation>Unklar: Ab Schritt %1 unterscheiden sich %2 und %3 in %4 (Phase %5) stärker, als Rundungsfehler üblicherweise erklären, aber zu wenig, um einen Fehler nachzuweisen. Vergleichen Sie beide Läufe in float32.</translation>
    </message>
    <message>
        <source>Undecided: seed variance may explain the difference, but a true difference of up to %1 is not ruled out. About %2 seeds per side are needed.</source>
        <translation>Unklar: Die Seed-Varianz kann den Unterschied erklären, aber eine echte Differenz von bis zu %1 ist nicht ausgeschlossen. Etwa %2 Seeds pro Seite sind nötig.</translation>
    </message>
    <message>
        <source>Undecided: the traced tensors of %1 and %2 match within 16-bit rounding error only up to step %3, and then drift too far to rule out a fault. %4</source>
        <translation>Unklar: Die aufgezeichneten Tensoren von %1 und %2 stimmen nur bis Schritt %3 im Rahmen des 16-Bit-Rundungsfehlers überein und driften dann zu weit auseinander, um einen Fehler auszuschließen. %4</translation>
    </message>
    <message>
        <source>Undecided: the traced tensors of %1 and %2 match within rounding error up to step %3, then the runs drift apart by more than their step-to-step noise. Accumulated rounding error alone can cause that. %4</source>
        <translation>Unklar: Die aufgezeichneten Tensoren von %1 und %2 stimmen bis Schritt %3 bis auf Rundungsfehler überein, dann driften die Läufe stärker auseinander als ihr Rauschen von Schritt zu Schritt. Akkumulierte Rundungsfehler allein können das bewirken. %4</translation>
    </message>
    <message>
        <source>Use a baseline with the same number of steps.</source>
        <translation>Mit einer Baseline gleicher Länge vergleichen.</translation>
    </message>
    <message>
        <source>Use the same evaluation data, RNG state and steps in both runs, or select a training metric with rundiff compare --metric.</source>
        <translation>Beide auf dieselbe Weise evaluieren oder mit rundiff compare --metric eine Trainingsmetrik wählen.</translation>
    </message>
    <message>
        <source>Use the same value in both runs, or record both with the same kernels to measure its effect.</source>
        <translation>In beiden Läufen denselben Wert verwenden, oder beide mit denselben Kerneln aufzeichnen, um seine Wirkung zu messen.</translation>
    </message>
    <message>
        <source>converges to a better value</source>
        <translation>konvergiert zu einem besseren Wert</translation>
    </message>
    <message>
        <source>converges to a worse value</source>
        <translation>konvergiert zu einem schlechteren Wert</translation>
    </message>
    <message>
        <source>converges to the same value</source>
        <translation>konvergiert zum selben Wert</translation>
    </message>
    <message>
        <source>converges to the same value faster</source>
        <translation>konvergiert schneller zum selben Wert</translation>
    </message>
    <message>
        <source>converges to the same value more slowly</source>
        <translation>konvergiert langsamer zum selben Wert</translation>
    </message>
    <message>
        <source>diverged</source>
        <translation>abweichend</translation>
    </message>
    <message>
        <source>diverged at about step %1</source>
        <translation>weicht etwa bei Schritt %1 ab</translation>
    </message>
    <message>
        <source>diverged at step %1</source>
        <translation>weicht bei Schritt %1 ab</translation>
    </message>
    <message>
        <source>equal</source>
        <translation>gleich</translation>
    </message>
    <message>
        <source>identical</source>
        <translation>identisch</translation>
    </message>
    <message>
        <source>in the backward pass</source>
        <translation>im Backward-Pass</translation>
    </message>
    <message>
        <source>in the backward pass of %1</source>
        <translation>im Backward-Pass von %1</translation>
    </message>
    <message>
        <source>in the evaluation</source>
        <translation>in der Evaluation</translation>
    </message>
    <message>
        <source>in the evaluation of %1</source>
        <translation>in der Evaluation von %1</translation>
    </message>
    <message>
        <source>in the forward pass</source>
        <translation>im Forward-Pass</translation>
    </message>
    <message>
        <source>in the forward pass of %1</source>
        <translation>im Forward-Pass von %1</translation>
    </message>
    <message>
        <source>in the gradient of %1 passed to the optimizer</source>
        <translation>im an den Optimizer übergebenen Gradienten von %1</translation>
    </message>
    <message>
        <source>in the gradients passed to the optimizer</source>
        <translation>in den an den Optimizer übergebenen Gradienten</translation>
    </message>
    <message>
        <source>in the initial weights</source>
        <translation>in den Anfangsgewichten</translation>
    </message>
    <message>
        <source>in the initial weights of %1</source>
        <translation>in den Anfangsgewichten von %1</translation>
    </message>
    <message>
        <source>in the input data</source>
        <translation>in den Eingabedaten</translation>
    </message>
    <message>
        <source>in the input data of %1</source>
        <translation>in den Eingabedaten von %1</translation>
    </message>
    <message>
        <source>in the logged metrics</source>
        <translation>in den protokollierten Metriken</translation>
    </message>
    <message>
        <source>in the logged metrics of %1</source>
        <translation>in den protokollierten Metriken von %1</translation>
    </message>
    <message>
        <source>in the optimizer step</source>
        <translation>im Optimizer-Schritt</translation>
    </message>
    <message>
        <source>in the optimizer step of %1</source>
        <translation>im Optimizer-Schritt von %1</translation>
    </message>
    <message>
        <source>is better, but the baseline has not converged</source>
        <translation>ist besser, aber die Baseline ist noch nicht konvergiert</translation>
    </message>
    <message>
        <source>is worse, but has not converged</source>
        <translation>ist schlechter, aber noch nicht konvergiert</translation>
    </message>
    <message>
        <source>last-quarter mean %1 → %2 (%3)</source>
        <translation>Mittel des letzten Viertels %1 → %2 (%3)</translation>
    </message>
    <message>
        <source>last-quarter mean %1 → %2 (%3), %4</source>
        <translation>Mittel des letzten Viertels %1 → %2 (%3), %4</translation>
    </message>
    <message>
        <source>mean %1 → %2</source>
        <translation>Mittel %1 → %2</translation>
    </message>
    <message>
        <source>noise</source>
        <translation>Rauschen</translation>
    </message>
    <message>
        <source>relative error %3 between %1 and %2</source>
        <translation>relativer Fehler %3 zwischen %1 und %2</translation>
    </message>
    <message>
        <source>relative error %3 between %1 and %2, up from %4 in its inputs</source>
        <translation>relativer Fehler %3 zwischen %1 und %2, gegenüber %4 in den Eingaben</translation>
    </message>
    <message>
        <source>rounding</source>
        <translation>Rundung</translation>
    </message>
    <message>
        <source>the global batch size is %1 in %2 and %3 in %4</source>
        <translation>die globale Batchgröße ist %1 in %2 und %3 in %4</translation>
    </message>
    <message>
        <source>the module is in training mode only in %1</source>
        <translation>das Modul ist nur in %1 im Trainingsmodus</translation>
    </message>
    <message>
        <source>the ranks of %1 apply different gradients</source>
        <translation>Die Ranks von %1 wenden verschiedene Gradienten an</translation>
    </message>
    <message>
        <source>the ranks of %1 have the same RNG state</source>
        <translation>die Ranks von %1 haben denselben RNG-Zustand</translation>
    </message>
    <message>
        <source>the ranks of %1 train on the same batches</source>
        <translation>Die Ranks von %1 trainieren auf denselben Batches</translation>
    </message>
    <message>
        <source>the tensor contains NaN or infinity in only one run</source>
        <translation>der Tensor enthält nur in einem Lauf NaN oder Unendlich</translation>
    </message>
    <message>
        <source>the tensor is %1 times as large in %2 as in %3</source>
        <translation>der Tensor ist in %2 %1-mal so groß wie in %3</translation>
    </message>
    <message>
        <source>the tensor is zero only in %1</source>
        <translation>der Tensor ist nur in %1 null</translation>
    </message>
    <message>
        <source>the training is equivalent, but %1 is %2 in %3 and %4 in %5</source>
        <translation>das Training ist gleichwertig, aber %1 ist %2 in %3 und %4 in %5</translation>
    </message>
    <message>
        <source>undecided</source>
        <translation>unklar</translation>
    </message>
</context>
<context>
    <name>Welcome</name>
    <message>
        <source>Find where two training runs diverge</source>
        <translation>Finden, wo zwei Trainingsläufe voneinander abweichen</translation>
    </message>
    <message>
        <source>Or drop log directories and files here to import their runs.</source>
        <translation>Oder Verzeichnisse und Dateien hier ablegen. Rundiff findet die Läufe darin.</translation>
    </message>
    <message>
        <source>Trains three small runs on this machine, in a few seconds:
a baseline, an identical rerun, and a rerun that diverges.</source>
        <translation>Trainiert in wenigen Sekunden drei kleine Läufe auf diesem Rechner:
eine Baseline, eine identische Wiederholung und eine, die abweicht.</translation>
    </message>
</context>
<context>
    <name>cluster.connecting</name>
    <message>
        <source>Waiting for the rendezvous of all ranks at %1:%2.</source>
        <translation>Warten auf das Rendezvous aller Ranks unter %1:%2.</translation>
    </message>
</context>
<context>
    <name>cluster.invalid_variable</name>
    <message>
        <source>The environment variable %1 must be an integer from %2 to %3, not &quot;%4&quot;.</source>
        <translation>Die Umgebungsvariable %1 muss eine ganze Zahl von %2 bis %3 sein, nicht &quot;%4&quot;.</translation>
    </message>
</context>
<context>
    <name>cluster.listen_failed</name>
    <message>
        <source>Cannot listen on port %1: %2. Set MASTER_PORT to a free port.</source>
        <translation>Port %1 kann nicht geöffnet werden: %2. MASTER_PORT auf einen freien Port setzen.</translation>
    </message>
</context>
<context>
    <name>cluster.no_rendezvous_address</name>
    <message>
        <source>No rendezvous address for the %1 ranks: set MASTER_ADDR or pass --rendezvous.</source>
        <translation>Keine Rendezvous-Adresse für die %1 Ranks: MASTER_ADDR setzen oder --rendezvous angeben.</translation>
    </message>
</context>
<context>
    <name>cluster.rank_not_set</name>
    <message>
        <source>The world size is %1, but neither RANK nor SLURM_PROCID is set.</source>
        <translation>Die World Size ist %1, aber weder RANK noch SLURM_PROCID ist gesetzt.</translation>
    </message>
</context>
<context>
    <name>data.directory_not_found</name>
    <message>
        <source>The data directory %1 does not exist. Check the setting data.</source>
        <translation>Das Datenverzeichnis %1 existiert nicht. Die Einstellung data prüfen.</translation>
    </message>
</context>
<context>
    <name>data.empty_idx_file</name>
    <message>
        <source>%1 is empty.</source>
        <translation>%1 ist leer.</translation>
    </message>
</context>
<context>
    <name>data.idx_file_not_found</name>
    <message>
        <source>%1 is not an MNIST-format directory: it contains neither %2 nor %2.gz.</source>
        <translation>%1 ist kein Verzeichnis im MNIST-Format: Es enthält weder %2 noch %2.gz.</translation>
    </message>
</context>
<context>
    <name>data.idx_size_mismatch</name>
    <message>
        <source>%1 contains %2 bytes of data, but its header specifies %3.</source>
        <translation>%1 enthält %2 Byte Daten, der Header gibt aber %3 an.</translation>
    </message>
</context>
<context>
    <name>data.image_size_mismatch</name>
    <message>
        <source>The train and t10k images in %1 have different sizes.</source>
        <translation>Die train- und t10k-Bilder in %1 sind verschieden groß.</translation>
    </message>
</context>
<context>
    <name>data.images_too_small</name>
    <message>
        <source>lenet requires images of at least %1 × %1 pixels, but those in %2 are %3 × %4.</source>
        <translation>lenet benötigt Bilder von mindestens %1 × %1 Pixeln, die in %2 haben aber %3 × %4.</translation>
    </message>
</context>
<context>
    <name>data.invalid_idx_header</name>
    <message>
        <source>%1 is not an IDX file of unsigned bytes with %2 dimensions.</source>
        <translation>%1 ist keine IDX-Datei aus vorzeichenlosen Bytes mit %2 Dimensionen.</translation>
    </message>
</context>
<context>
    <name>data.label_count_mismatch</name>
    <message>
        <source>%1 has %2 images, but %3 has %4 labels.</source>
        <translation>%1 hat %2 Bilder, %3 aber %4 Labels.</translation>
    </message>
</context>
<context>
    <name>data.no_text_files</name>
    <message>
        <source>The data directory %1 contains no .txt files.</source>
        <translation>Das Datenverzeichnis %1 enthält keine .txt-Dateien.</translation>
    </message>
</context>
<context>
    <name>data.read_failed</name>
    <message>
        <source>Cannot read %1: %2</source>
        <translation>%1 lässt sich nicht lesen: %2</translation>
    </message>
</context>
<context>
    <name>data.text_too_short</name>
    <message>
        <source>%1 has %2 bytes of text, too few for two sequences of context length %3.</source>
        <translation>%1 enthält %2 Byte Text, zu wenig für zwei Sequenzen der Kontextlänge %3.</translation>
    </message>
</context>
<context>
    <name>data.zlib_unavailable</name>
    <message>
        <source>%1 is gzip-compressed, but this worker was built without zlib. Decompress the file.</source>
        <translation>%1 ist gzip-komprimiert, aber dieser Worker wurde ohne zlib gebaut. Die Datei entpacken.</translation>
    </message>
</context>
<context>
    <name>fingerprint.cuda_failed</name>
    <message>
        <source>CUDA cannot fingerprint a tensor: %1.</source>
        <translation>CUDA kann den Fingerabdruck eines Tensors nicht bilden: %1.</translation>
    </message>
</context>
<context>
    <name>fingerprint.cuda_graph_capture</name>
    <message>
        <source>Tensors cannot be fingerprinted during CUDA graph capture.</source>
        <translation>Während der Aufzeichnung eines CUDA-Graphen lassen sich keine Fingerabdrücke von Tensoren berechnen.</translation>
    </message>
</context>
<context>
    <name>fingerprint.cuda_library_missing</name>
    <message>
        <source>Tracing GPU tensors requires Rundiff&apos;s CUDA library (%1). Put nvcc on PATH and build Rundiff with -DRUNDIFF_GPU_FINGERPRINTS=ON.</source>
        <translation>Das Tracing von GPU-Tensoren erfordert die CUDA-Bibliothek von Rundiff (%1). nvcc in den PATH aufnehmen und Rundiff mit -DRUNDIFF_GPU_FINGERPRINTS=ON bauen.</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_batch_total</name>
    <message>
        <source>%1: lines %2 to %3 have a different batch total than the training lines, and are imported as the evaluation metric &quot;%4&quot;. To parse them differently, add a pattern for these lines to %5.</source>
        <translation>%1: Die Zeilen %2 bis %3 haben eine andere Batch-Anzahl als die Trainingszeilen und werden als Auswertungsmetrik „%4“ importiert. Um sie anders zu parsen, ein Muster für diese Zeilen in %5 ergänzen.</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_decimal_mark</name>
    <message>
        <source>%1: the decimal mark of &quot;%2&quot; in column &quot;%3&quot; (row at byte %4) is ambiguous. Specify it with &quot;rundiff import --decimal point&quot; or &quot;--decimal comma&quot;.</source>
        <translation>%1: Das Dezimalzeichen von „%2“ in Spalte „%3“ (Zeile bei Byte %4) ist mehrdeutig. Mit „rundiff import --decimal point“ oder „--decimal comma“ festlegen.</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_duplicate_metric</name>
    <message>
        <source>%1: lines %2 and %3 log the same metric without a distinguishing label. The second is imported as &quot;%4&quot;. To name it, add a pattern for that line to %5.</source>
        <translation>%1: Die Zeilen %2 und %3 protokollieren dieselbe Metrik ohne unterscheidende Bezeichnung. Die zweite wird als „%4“ importiert. Um sie zu benennen, ein Muster für diese Zeile in %5 ergänzen.</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_estimated_steps</name>
    <message>
        <source>%1: the counter in line %2 resets in line %3, and the log lacks the epoch number or length. The steps of &quot;%4&quot; are estimated: each epoch continues from the previous epoch&apos;s last count. To parse them differently, add a pattern for these lines to %5.</source>
        <translation>%1: Der Zähler aus Zeile %2 wird in Zeile %3 zurückgesetzt, und im Log fehlt die Nummer oder Länge der Epoche. Die Schritte von „%4“ sind geschätzt: Jede Epoche setzt beim letzten Zählerstand der vorigen fort. Um sie anders zu parsen, ein Muster für diese Zeilen in %5 ergänzen.</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_following_step</name>
    <message>
        <source>%1: lines %2 to %3 log &quot;%4&quot; without a step, starting before the first line that has one, and are assigned to the following step. To parse them differently, add a pattern to %5.</source>
        <translation>%1: Die Zeilen %2 bis %3 protokollieren „%4“ ohne Schritt, beginnend vor der ersten Zeile mit Schritt, und werden dem folgenden Schritt zugeordnet. Um sie anders zu parsen, ein Muster in %5 ergänzen.</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_last_batch</name>
    <message>
        <source>%1: lines %2 and %3 log &quot;%4&quot; for batches of one evaluation. The last value is used, which is correct only for a running mean. To use a different line, add a pattern to %5.</source>
        <translation>%1: Die Zeilen %2 und %3 protokollieren „%4“ für Batches derselben Auswertung. Der letzte Wert wird verwendet, was nur bei einem laufenden Mittelwert korrekt ist. Um eine andere Zeile zu verwenden, ein Muster in %5 ergänzen.</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_last_value</name>
    <message>
        <source>%1: lines %2 and %3 both log &quot;%4&quot; at the same step, and the last value is used. To select one, add a pattern for these lines to %5, with a &quot;rank&quot; group if several ranks print them.</source>
        <translation>%1: Die Zeilen %2 und %3 protokollieren beide „%4“ beim selben Schritt; der letzte Wert wird verwendet. Zur Auswahl ein Muster für diese Zeilen in %5 ergänzen, mit einer Gruppe „rank“, falls mehrere Ranks sie ausgeben.</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_numbered_points</name>
    <message>
        <source>%1: lines %2 and %3 both log &quot;%4&quot; with no step between them, so its points are numbered in file order. To parse them differently, add a pattern for these lines to %5.</source>
        <translation>%1: Die Zeilen %2 und %3 protokollieren beide „%4“ ohne Schritt dazwischen, daher werden die Punkte in Dateireihenfolge nummeriert. Um sie anders zu parsen, ein Muster für diese Zeilen in %5 ergänzen.</translation>
    </message>
</context>
<context>
    <name>import.archive_too_large</name>
    <message>
        <source>%1 decompresses to more than %2 MB, the limit for its compressed size. Extract it and import the result.</source>
        <translation>%1 ergibt entpackt mehr als %2 MB, die Grenze für seine komprimierte Größe. Bitte entpacken und das Ergebnis importieren.</translation>
    </message>
</context>
<context>
    <name>import.archive_too_many_files</name>
    <message>
        <source>%1 exceeds the limit of %2 log files per archive. Extract it and import the directory.</source>
        <translation>%1 überschreitet die Grenze von %2 Logdateien pro Archiv. Bitte entpacken und das Verzeichnis importieren.</translation>
    </message>
</context>
<context>
    <name>import.attempt_start_lines</name>
    <message>
        <source>The attempts start at lines %1.</source>
        <translation>Die Versuche beginnen in den Zeilen %1.</translation>
    </message>
</context>
<context>
    <name>import.baseline_not_updated</name>
    <message>
        <source>%1 was not updated: the new log entries may come from its reruns.</source>
        <translation>%1 wurde nicht aktualisiert: Die neuen Logeinträge können von seinen Wiederholungen stammen.</translation>
    </message>
</context>
<context>
    <name>import.corrupt_archive</name>
    <message>
        <source>Cannot extract all of %1: %2</source>
        <translation>%1 lässt sich nicht vollständig entpacken: %2</translation>
    </message>
</context>
<context>
    <name>import.corrupt_file</name>
    <message>
        <source>%1 is corrupt at byte %2. All valid records were read.</source>
        <translation>%1 ist bei Byte %2 beschädigt. Alle gültigen Einträge wurden gelesen.</translation>
    </message>
</context>
<context>
    <name>import.corrupt_regions</name>
    <message>
        <source>%1 has %3 corrupt regions, the first at byte %2. All valid records were read.</source>
        <translation>%1 hat %3 beschädigte Bereiche, den ersten bei Byte %2. Alle gültigen Einträge wurden gelesen.</translation>
    </message>
</context>
<context>
    <name>import.database_read_failed</name>
    <message>
        <source>Cannot read the database %1: %2</source>
        <translation>Die Datenbank %1 kann nicht gelesen werden: %2</translation>
    </message>
</context>
<context>
    <name>import.duplicate_column</name>
    <message>
        <source>%1 has two columns named &quot;%2&quot;. Rename one of them.</source>
        <translation>%1 hat zwei Spalten namens „%2“. Eine davon umbenennen.</translation>
    </message>
</context>
<context>
    <name>import.duplicate_last_step</name>
    <message>
        <source>%1 has two values at the last step of %2. The later value was used; it may come from a different checkpoint. &quot;rundiff export --raw&quot; shows both.</source>
        <translation>%1 hat zwei Werte im letzten Schritt von %2. Der spätere wurde verwendet; er kann von einem anderen Checkpoint stammen. „rundiff export --raw“ zeigt beide.</translation>
    </message>
</context>
<context>
    <name>import.duplicate_steps</name>
    <message>
        <source>%1 has several values of &quot;%2&quot; at the same step; the last one was used. If the rows belong to different runs or data splits, name the column that identifies them &quot;run&quot; or &quot;split&quot;.</source>
        <translation>%1 hat mehrere Werte von „%2“ im selben Schritt; der letzte wurde verwendet. Gehören die Zeilen zu verschiedenen Läufen oder Daten-Splits, die Spalte, die sie unterscheidet, „run“ oder „split“ nennen.</translation>
    </message>
</context>
<context>
    <name>import.empty_directory</name>
    <message>
        <source>%1 is an empty directory.</source>
        <translation>%1 ist ein leeres Verzeichnis.</translation>
    </message>
</context>
<context>
    <name>import.extraction_failed</name>
    <message>
        <source>Cannot extract %1 to %2: %3</source>
        <translation>%1 lässt sich nicht nach %2 entpacken: %3</translation>
    </message>
</context>
<context>
    <name>import.file_too_large</name>
    <message>
        <source>%1 exceeds the size limit of %2 MB for its format.</source>
        <translation>%1 überschreitet die Größengrenze von %2 MB für dieses Format.</translation>
    </message>
</context>
<context>
    <name>import.git_lfs_pointer</name>
    <message>
        <source>%1 is a Git LFS pointer, not the log itself. Fetch it with &quot;git lfs pull&quot;.</source>
        <translation>%1 ist ein Git-LFS-Zeiger, nicht das Log selbst. Mit „git lfs pull“ abrufen.</translation>
    </message>
</context>
<context>
    <name>import.hint_attach</name>
    <message>
        <source>%1 contains settings or packages but no metrics. Move it to a run&apos;s log directory, or use &quot;rundiff attach RUN FILE&quot;.</source>
        <translation>%1 enthält Einstellungen oder Pakete, aber keine Metriken. Die Datei in das Logverzeichnis eines Laufs verschieben oder „rundiff attach RUN FILE“ verwenden.</translation>
    </message>
</context>
<context>
    <name>import.hint_name_archive</name>
    <message>
        <source>To import an archive such as %1, pass its path explicitly.</source>
        <translation>Um ein Archiv wie %1 zu importieren, seinen Pfad ausdrücklich angeben.</translation>
    </message>
</context>
<context>
    <name>import.hint_name_file</name>
    <message>
        <source>To import a table or text log that is not detected in its directory, pass the file&apos;s path explicitly.</source>
        <translation>Um eine Tabelle oder ein Textlog zu importieren, das in seinem Verzeichnis nicht erkannt wird, den Pfad der Datei ausdrücklich angeben.</translation>
    </message>
</context>
<context>
    <name>import.incomplete_not_updated</name>
    <message>
        <source>%1 was not updated: its logs now contain fewer readable points.</source>
        <translation>%1 wurde nicht aktualisiert: Seine Logs enthalten jetzt weniger lesbare Punkte.</translation>
    </message>
</context>
<context>
    <name>import.invalid_event_file</name>
    <message>
        <source>%1 is not a TensorBoard event file, or is corrupt from byte 0.</source>
        <translation>%1 ist keine TensorBoard-Ereignisdatei oder ab Byte 0 beschädigt.</translation>
    </message>
</context>
<context>
    <name>import.invalid_json</name>
    <message>
        <source>%1 is not valid JSON or is truncated.</source>
        <translation>%1 ist kein gültiges JSON oder ist abgeschnitten.</translation>
    </message>
</context>
<context>
    <name>import.invalid_patterns_file</name>
    <message>
        <source>%1 must be a YAML list of patterns, each with a &quot;match&quot; key: %2</source>
        <translation>%1 muss eine YAML-Liste von Mustern sein, jedes mit dem Schlüssel „match“: %2</translation>
    </message>
</context>
<context>
    <name>import.invalid_regex</name>
    <message>
        <source>Invalid regular expression: %1</source>
        <translation>Ungültiger regulärer Ausdruck: %1</translation>
    </message>
</context>
<context>
    <name>import.invalid_tensorboard_export</name>
    <message>
        <source>%1 is not a TensorBoard JSON download: expected a list of [wall time, step, value].</source>
        <translation>%1 ist kein JSON-Download von TensorBoard: Erwartet wird eine Liste von [Uhrzeit, Schritt, Wert].</translation>
    </message>
</context>
<context>
    <name>import.invalid_user_pattern</name>
    <message>
        <source>Error in the patterns file %1: %2</source>
        <translation>Fehler in der Musterdatei %1: %2</translation>
    </message>
</context>
<context>
    <name>import.invalid_wandb_file</name>
    <message>
        <source>%1 is not a W&amp;B run file.</source>
        <translation>%1 ist keine W&amp;B-Laufdatei.</translation>
    </message>
</context>
<context>
    <name>import.invalid_yaml</name>
    <message>
        <source>%1 is not valid YAML: line %2: %3</source>
        <translation>%1 ist kein gültiges YAML: Zeile %2: %3</translation>
    </message>
</context>
<context>
    <name>import.later_trainings_excluded</name>
    <message>
        <source>Later training processes (%1) are excluded from the trace, because the journal of an earlier one has no end record.</source>
        <translation>Spätere Trainingsprozesse (%1) fehlen im Trace, weil das Journal eines früheren keinen Endeintrag hat.</translation>
    </message>
</context>
<context>
    <name>import.line_too_long</name>
    <message>
        <source>%1 has a line that exceeds the limit of %2 MB, after byte %3.</source>
        <translation>%1 hat nach Byte %3 eine Zeile, die die Grenze von %2 MB überschreitet.</translation>
    </message>
</context>
<context>
    <name>import.missing_end_record</name>
    <message>
        <source>%1 has no end record: the training process is still running, or was killed.</source>
        <translation>%1 hat keinen Endeintrag: Der Trainingsprozess läuft noch oder wurde abgebrochen.</translation>
    </message>
</context>
<context>
    <name>import.missing_rank_traces</name>
    <message>
        <source>The trace is excluded: only %1 of %2 ranks wrote one.</source>
        <translation>Der Trace wird verworfen: Nur %1 von %2 Ranks haben einen geschrieben.</translation>
    </message>
</context>
<context>
    <name>import.missing_table_header</name>
    <message>
        <source>%1 has no header row with a metric name or a &quot;step&quot; or &quot;epoch&quot; column.</source>
        <translation>%1 hat keine Kopfzeile mit einem Metriknamen oder einer Spalte „step“ oder „epoch“.</translation>
    </message>
</context>
<context>
    <name>import.more_ambiguous_lines</name>
    <message>
        <source>%1 has %2 more ambiguous line formats, at lines %3.</source>
        <translation>%1 hat %2 weitere mehrdeutige Zeilenformate, in den Zeilen %3.</translation>
    </message>
</context>
<context>
    <name>import.multiple_attempts</name>
    <message>
        <source>The step counter in %1 resets to its first value, so the file is imported as %2 runs, one per attempt.</source>
        <translation>Der Schrittzähler in %1 wird auf seinen ersten Wert zurückgesetzt, daher wird die Datei als %2 Läufe importiert, einer pro Versuch.</translation>
    </message>
</context>
<context>
    <name>import.multiple_trainings</name>
    <message>
        <source>The trace concatenates %1 training processes. The second begins at step %2.</source>
        <translation>Der Trace verkettet %1 Trainingsprozesse. Der zweite beginnt bei Schritt %2.</translation>
    </message>
</context>
<context>
    <name>import.name_too_long</name>
    <message>
        <source>%1 has a metric name that exceeds the limit of %2 bytes.</source>
        <translation>%1 hat einen Metriknamen, der die Grenze von %2 Bytes überschreitet.</translation>
    </message>
</context>
<context>
    <name>import.nesting_too_deep</name>
    <message>
        <source>%1 exceeds the nesting limit of %2 levels.</source>
        <translation>%1 überschreitet die maximale Verschachtelungstiefe von %2 Ebenen.</translation>
    </message>
</context>
<context>
    <name>import.no_integer_steps</name>
    <message>
        <source>%1 has no row with an integer step.</source>
        <translation>%1 hat keine Zeile mit ganzzahligem Schritt.</translation>
    </message>
</context>
<context>
    <name>import.no_json_objects</name>
    <message>
        <source>%1 is not JSON Lines: no line is a valid JSON object.</source>
        <translation>%1 ist kein JSON Lines: Keine Zeile ist ein gültiges JSON-Objekt.</translation>
    </message>
</context>
<context>
    <name>import.no_logs</name>
    <message>
        <source>%1 contains no logs in a supported format.</source>
        <translation>%1 enthält keine Logs in einem unterstützten Format.</translation>
    </message>
</context>
<context>
    <name>import.no_metadata</name>
    <message>
        <source>%1 contains no settings, package versions or hardware information in a supported format.</source>
        <translation>%1 enthält keine Einstellungen, Paketversionen oder Hardwareangaben in einem unterstützten Format.</translation>
    </message>
</context>
<context>
    <name>import.no_named_group</name>
    <message>
        <source>The pattern has no named capture group. Capture a metric as (?&lt;loss&gt;\S+), and the step as (?&lt;step&gt;\d+).</source>
        <translation>Das Muster hat keine benannte Gruppe. Eine Metrik wird mit (?&lt;loss&gt;\S+) erfasst, der Schritt mit (?&lt;step&gt;\d+).</translation>
    </message>
</context>
<context>
    <name>import.non_numeric_cells</name>
    <message>
        <source>%1: column &quot;%2&quot; has non-numeric cells, which were skipped. The first is in the row at byte %3.</source>
        <translation>%1: Spalte „%2“ hat nicht numerische Zellen, die übersprungen wurden. Die erste steht in der Zeile bei Byte %3.</translation>
    </message>
</context>
<context>
    <name>import.non_numeric_values</name>
    <message>
        <source>%1: metric &quot;%2&quot; has non-numeric values, which were skipped.</source>
        <translation>%1: Metrik „%2“ hat nicht numerische Werte, die übersprungen wurden.</translation>
    </message>
</context>
<context>
    <name>import.out_of_memory</name>
    <message>
        <source>There is not enough memory to read %1.</source>
        <translation>Der Arbeitsspeicher reicht nicht, um %1 zu lesen.</translation>
    </message>
</context>
<context>
    <name>import.oversized_list</name>
    <message>
        <source>%1: &quot;%2&quot; has lists of more than %3 numbers, which were skipped.</source>
        <translation>%1: „%2“ hat Listen mit mehr als %3 Zahlen, die übersprungen wurden.</translation>
    </message>
</context>
<context>
    <name>import.partial_rank_steps_excluded</name>
    <message>
        <source>Only some ranks continued after %1 steps; the later steps are excluded from the trace.</source>
        <translation>Nur einige Ranks haben weitertrainiert (gemeinsame Schritte: %1); die späteren Schritte fehlen im Trace.</translation>
    </message>
</context>
<context>
    <name>import.read_failed</name>
    <message>
        <source>Cannot read %1: %2</source>
        <translation>%1 lässt sich nicht lesen: %2</translation>
    </message>
</context>
<context>
    <name>import.restart_from_untraced_weights</name>
    <message>
        <source>The training was restarted from weights that match no traced step. The %1 steps before the restart are excluded from the trace.</source>
        <translation>Das Training wurde mit Gewichten neu gestartet, die zu keinem Schritt des Traces passen. Die Schritte vor dem Neustart (%1) fehlen im Trace.</translation>
    </message>
</context>
<context>
    <name>import.restarted</name>
    <message>
        <source>%1 restarted from step %2, which supersedes %3 points of %4. &quot;rundiff export --raw&quot; includes them.</source>
        <translation>%1 wurde ab Schritt %2 neu gestartet, was Punkte von %4 ersetzt (Anzahl: %3). „rundiff export --raw“ enthält sie.</translation>
    </message>
</context>
<context>
    <name>import.row_kind_split</name>
    <message>
        <source>%1 logs &quot;%2&quot; at the same steps in rows with different columns. The less frequent rows were imported as &quot;%3&quot;.</source>
        <translation>%1 protokolliert „%2“ in denselben Schritten in Zeilen mit unterschiedlichen Spalten. Die selteneren Zeilen wurden als „%3“ importiert.</translation>
    </message>
</context>
<context>
    <name>import.run_without_scalars</name>
    <message>
        <source>%1: &quot;%2&quot; has no scalars.</source>
        <translation>%1: „%2“ enthält keine Skalare.</translation>
    </message>
</context>
<context>
    <name>import.series_purged</name>
    <message>
        <source>A restart&apos;s purge_step supersedes every point of %1.</source>
        <translation>Der purge_step eines Neustarts ersetzt jeden Punkt von %1.</translation>
    </message>
</context>
<context>
    <name>import.sharded_activations_untraced</name>
    <message>
        <source>Some activations and their gradients are not traced: their layout across the tensor-parallel ranks is unknown.</source>
        <translation>Einige Aktivierungen und ihre Gradienten fehlen im Trace: Ihre Aufteilung auf die tensorparallelen Ranks ist unbekannt.</translation>
    </message>
</context>
<context>
    <name>import.sharded_parameters_incomplete</name>
    <message>
        <source>Some sharded weights or gradients are not traced: they are partial sums, or a rank could not read its shard.</source>
        <translation>Einige geshardete Gewichte oder Gradienten fehlen im Trace: Sie sind Teilsummen, oder ein Rank konnte seinen Shard nicht lesen.</translation>
    </message>
</context>
<context>
    <name>import.source_has_new_run</name>
    <message>
        <source>%1 now contains a different run. The stored run &quot;%2&quot; is kept.</source>
        <translation>%1 enthält jetzt einen anderen Lauf. Der gespeicherte Lauf „%2“ bleibt erhalten.</translation>
    </message>
</context>
<context>
    <name>import.source_without_scalars</name>
    <message>
        <source>%1 has no scalars.</source>
        <translation>%1 enthält keine Skalare.</translation>
    </message>
</context>
<context>
    <name>import.too_many_metrics</name>
    <message>
        <source>%1 exceeds the limit of %2 columns or metrics per file.</source>
        <translation>%1 überschreitet die Grenze von %2 Spalten oder Metriken pro Datei.</translation>
    </message>
</context>
<context>
    <name>import.too_many_runs</name>
    <message>
        <source>%1 exceeds the limit of %2 runs per file.</source>
        <translation>%1 überschreitet die Grenze von %2 Läufen pro Datei.</translation>
    </message>
</context>
<context>
    <name>import.too_many_series</name>
    <message>
        <source>%1 exceeds the limit of %2 series (runs times metrics) per file.</source>
        <translation>%1 überschreitet die Grenze von %2 Reihen (Läufe mal Metriken) pro Datei.</translation>
    </message>
</context>
<context>
    <name>import.trace_truncated</name>
    <message>
        <source>The trace ends at a corrupt record in its journal.</source>
        <translation>Der Trace endet an einem beschädigten Eintrag seines Journals.</translation>
    </message>
</context>
<context>
    <name>import.tracker_failure</name>
    <message>
        <source>The experiment tracker reports %1.</source>
        <translation>Der Experiment-Tracker meldet %1.</translation>
    </message>
</context>
<context>
    <name>import.trackio_invalid_json</name>
    <message>
        <source>%1 has rows with invalid JSON metrics, which were skipped. The first is row %2.</source>
        <translation>%1 hat Zeilen, deren Metriken kein gültiges JSON sind; sie wurden übersprungen. Die erste ist Zeile %2.</translation>
    </message>
</context>
<context>
    <name>import.training_restarted</name>
    <message>
        <source>The training was restarted from step %1.</source>
        <translation>Das Training wurde ab Schritt %1 neu gestartet.</translation>
    </message>
</context>
<context>
    <name>import.truncated_during_read</name>
    <message>
        <source>%1 was truncated while it was being read. Import it again.</source>
        <translation>%1 wurde während des Lesens gekürzt. Bitte erneut importieren.</translation>
    </message>
</context>
<context>
    <name>import.truncated_file</name>
    <message>
        <source>%1 is truncated: the record at byte %2 is incomplete. The records before it were read.</source>
        <translation>%1 ist abgeschnitten: Der Eintrag bei Byte %2 ist unvollständig. Die Einträge davor wurden gelesen.</translation>
    </message>
</context>
<context>
    <name>import.unread_lines</name>
    <message>
        <source>%1: %2 lines, such as line %3, log &quot;%4&quot; without a step and were skipped. To import them, add a pattern to %5.</source>
        <translation>%1: %2 Zeilen, etwa Zeile %3, protokollieren „%4“ ohne Schritt und wurden übersprungen. Um sie zu importieren, ein Muster in %5 ergänzen.</translation>
    </message>
</context>
<context>
    <name>import.unterminated_journal</name>
    <message>
        <source>The trace ends after %1 steps, because a journal has no end record.</source>
        <translation>Der Trace endet (erfasste Schritte: %1), weil ein Journal keinen Endeintrag hat.</translation>
    </message>
</context>
<context>
    <name>import.wandb_record_too_large</name>
    <message>
        <source>%1: the record at byte %3 exceeds the size limit of %2 MB.</source>
        <translation>%1: Der Eintrag bei Byte %3 überschreitet die maximale Größe von %2 MB.</translation>
    </message>
</context>
<context>
    <name>import.wandb_summary_only</name>
    <message>
        <source>%1 contains only the last value of each metric. Import the run&apos;s .wandb file to get the full history.</source>
        <translation>%1 enthält nur den letzten Wert jeder Metrik. Für den vollständigen Verlauf die .wandb-Datei des Laufs importieren.</translation>
    </message>
</context>
<context>
    <name>import.write_failed</name>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>%1 lässt sich nicht schreiben: %2</translation>
    </message>
</context>
<context>
    <name>import.yaml_not_mapping</name>
    <message>
        <source>%1 is not a mapping of &quot;name: value&quot; settings.</source>
        <translation>%1 ist keine Zuordnung von Einstellungen der Form „Name: Wert“.</translation>
    </message>
</context>
<context>
    <name>import.yaml_too_large</name>
    <message>
        <source>%1 was not read: with YAML aliases expanded, it exceeds the limit of %2 MB or %3 nesting levels.</source>
        <translation>%1 wurde nicht gelesen: Mit aufgelösten YAML-Aliasen überschreitet die Datei die Grenze von %2 MB oder %3 Verschachtelungsebenen.</translation>
    </message>
</context>
<context>
    <name>job.background_processes</name>
    <message>
        <source>The command left background processes running. Their later output is not recorded.</source>
        <translation>Der Befehl hat laufende Hintergrundprozesse hinterlassen. Ihre spätere Ausgabe wird nicht aufgezeichnet.</translation>
    </message>
</context>
<context>
    <name>job.command_exited</name>
    <message>
        <source>The command exited with status %1. %2</source>
        <translation>Der Befehl endete mit Status %1. %2</translation>
    </message>
</context>
<context>
    <name>job.command_killed</name>
    <message>
        <source>The command was killed by signal %1 (%2).</source>
        <translation>Der Befehl wurde durch Signal %1 beendet (%2).</translation>
    </message>
</context>
<context>
    <name>job.directory_deleted</name>
    <message>
        <source>%1 was deleted while the command ran, so the run is incomplete.</source>
        <translation>%1 wurde gelöscht, während der Befehl lief, daher ist der Lauf unvollständig.</translation>
    </message>
</context>
<context>
    <name>job.hang_timeout</name>
    <message>
        <source>The job timed out: no rank made progress for %1 s (RUNDIFF_HANG_SECONDS).</source>
        <translation>Zeitüberschreitung des Jobs: Kein Rank hat in %1 s Fortschritt gemacht (RUNDIFF_HANG_SECONDS).</translation>
    </message>
</context>
<context>
    <name>job.journal_truncated</name>
    <message>
        <source>%1 has no end record: its process was killed or could not write to it.</source>
        <translation>%1 hat keinen Enddatensatz: Sein Prozess wurde abgebrochen oder konnte nicht hineinschreiben.</translation>
    </message>
</context>
<context>
    <name>job.logs_changed</name>
    <message>
        <source>The logs were modified after the job ended, so the run contains only the points stored while it was running.</source>
        <translation>Die Logs wurden nach dem Ende des Jobs geändert, daher enthält der Lauf nur die während der Ausführung gespeicherten Punkte.</translation>
    </message>
</context>
<context>
    <name>job.output_truncated</name>
    <message>
        <source>The output log %1 is truncated: %2</source>
        <translation>Das Ausgabelog %1 ist abgeschnitten: %2</translation>
    </message>
</context>
<context>
    <name>job.overwrite_blocked</name>
    <message>
        <source>The rerun was blocked from overwriting the existing file %1. Change its output path, or pass --overwrite.</source>
        <translation>Die Wiederholung wurde daran gehindert, die vorhandene Datei %1 zu überschreiben. Den Ausgabepfad ändern oder --overwrite angeben.</translation>
    </message>
</context>
<context>
    <name>job.probe_not_attached</name>
    <message>
        <source>The run has no trace because the probe did not attach: no process trained with PyTorch 1.10 or later, or Python ignored PYTHONPATH, as it does with -I, -E or -S and in a container.</source>
        <translation>Der Lauf hat keinen Trace, weil sich die Sonde nicht angehängt hat: Kein Prozess hat mit PyTorch 1.10 oder neuer trainiert, oder Python hat PYTHONPATH ignoriert, wie bei -I, -E oder -S und in einem Container.</translation>
    </message>
</context>
<context>
    <name>job.process_untraced</name>
    <message>
        <source>A training process is not fully traced: it could not open or write its journal.</source>
        <translation>Ein Trainingsprozess ist nicht vollständig im Trace: Er konnte sein Journal nicht öffnen oder schreiben.</translation>
    </message>
</context>
<context>
    <name>job.rank_crashed</name>
    <message>
        <source>Rank %1 crashed with signal %2 (%3).</source>
        <translation>Rank %1 ist mit Signal %2 abgestürzt (%3).</translation>
    </message>
</context>
<context>
    <name>job.rank_exited</name>
    <message>
        <source>Rank %1 exited with status %2: %3</source>
        <translation>Rank %1 endete mit Status %2: %3</translation>
    </message>
</context>
<context>
    <name>job.recorder_killed</name>
    <message>
        <source>The Rundiff process that ran this job was killed or could not store the run.</source>
        <translation>Der Rundiff-Prozess, der diesen Job ausgeführt hat, wurde abgebrochen oder konnte den Lauf nicht speichern.</translation>
    </message>
</context>
<context>
    <name>job.settings_unapplied</name>
    <message>
        <source>These settings may not have been applied: %1.</source>
        <translation>Diese Einstellungen wurden möglicherweise nicht angewendet: %1.</translation>
    </message>
</context>
<context>
    <name>job.shared_file</name>
    <message>
        <source>Another process also wrote %1. Logs with several writers are not imported.</source>
        <translation>Ein anderer Prozess hat ebenfalls in %1 geschrieben. Logs mit mehreren Schreibern werden nicht importiert.</translation>
    </message>
</context>
<context>
    <name>job.stop_timeout</name>
    <message>
        <source>%1 is still running as process %2 after SIGINT. Its run will be stored when it exits.</source>
        <translation>%1 läuft nach SIGINT weiter als Prozess %2. Sein Lauf wird gespeichert, sobald er endet.</translation>
    </message>
</context>
<context>
    <name>job.stopped_at_step_limit</name>
    <message>
        <source>The run was stopped early after step %1, its step limit.</source>
        <translation>Der Lauf wurde nach Schritt %1, seinem Schrittlimit, vorzeitig gestoppt.</translation>
    </message>
</context>
<context>
    <name>job.stopped_on_divergence</name>
    <message>
        <source>The run was stopped early because it diverged from %1.</source>
        <translation>Der Lauf wurde vorzeitig gestoppt, weil er von %1 divergiert ist.</translation>
    </message>
</context>
<context>
    <name>job.store_deferred</name>
    <message>
        <source>The run will be stored from its journals in %1 once the workspace is writable. Cause: %2</source>
        <translation>Der Lauf wird aus seinen Journalen in %1 gespeichert, sobald der Arbeitsbereich beschreibbar ist. Ursache: %2</translation>
    </message>
</context>
<context>
    <name>job.supervisor_killed</name>
    <message>
        <source>rundiff-supervisor was killed, so the output log is truncated.</source>
        <translation>rundiff-supervisor wurde abgebrochen, daher ist das Ausgabelog abgeschnitten.</translation>
    </message>
</context>
<context>
    <name>job.unprotected_program</name>
    <message>
        <source>%1 was not started: existing files cannot be protected from a container, a remote or root shell, or a statically linked program. Pass --overwrite to allow it.</source>
        <translation>%1 wurde nicht gestartet: Vorhandene Dateien lassen sich nicht vor einem Container, einer Remote- oder Root-Shell oder einem statisch gelinkten Programm schützen. Mit --overwrite erlauben.</translation>
    </message>
</context>
<context>
    <name>job.worker_exited_early</name>
    <message>
        <source>The worker exited before the run finished.</source>
        <translation>Der Worker wurde vor dem Ende des Laufs beendet.</translation>
    </message>
</context>
<context>
    <name>job.world_size_overridden</name>
    <message>
        <source>world_size was set to %1, but the launcher started %2 ranks. Check the launcher&apos;s configuration file.</source>
        <translation>world_size wurde auf %1 gesetzt, aber der Launcher hat %2 Ranks gestartet. Die Konfigurationsdatei des Launchers prüfen.</translation>
    </message>
</context>
<context>
    <name>journal.file_exists</name>
    <message>
        <source>%1 belongs to an earlier run. Choose another directory.</source>
        <translation>%1 gehört zu einem früheren Lauf. Ein anderes Verzeichnis wählen.</translation>
    </message>
</context>
<context>
    <name>journal.read_failed</name>
    <message>
        <source>Cannot read %1: %2</source>
        <translation>%1 lässt sich nicht lesen: %2</translation>
    </message>
</context>
<context>
    <name>journal.unsupported_format</name>
    <message>
        <source>%1 is not a journal, or its format version is not supported.</source>
        <translation>%1 ist kein Journal, oder seine Formatversion wird nicht unterstützt.</translation>
    </message>
</context>
<context>
    <name>journal.write_failed</name>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>%1 lässt sich nicht schreiben: %2</translation>
    </message>
</context>
<context>
    <name>launch.ambiguous_script</name>
    <message>
        <source>Cannot set %1: the script cannot be distinguished from the wrapper&apos;s options. Put &quot;--&quot; before the script.</source>
        <translation>%1 kann nicht gesetzt werden: Das Skript ist nicht von den Optionen des Wrappers zu unterscheiden. „--“ vor das Skript setzen.</translation>
    </message>
</context>
<context>
    <name>launch.argument_not_found</name>
    <message>
        <source>Cannot remove %1: the command has no such argument.</source>
        <translation>%1 kann nicht entfernt werden: Der Befehl hat kein solches Argument.</translation>
    </message>
</context>
<context>
    <name>launch.bisect_cancelled</name>
    <message>
        <source>The bisection was cancelled. Start it again to resume.</source>
        <translation>Die Bisektion wurde abgebrochen. Ein neuer Start setzt sie fort.</translation>
    </message>
</context>
<context>
    <name>launch.bisect_incompatible_runs</name>
    <message>
        <source>Cannot bisect %1 and %2: both must be runs of the same recipe, or both recorded commands.</source>
        <translation>Keine Bisektion von %1 und %2 möglich: Beide müssen Läufe desselben Rezepts oder aufgezeichnete Befehle sein.</translation>
    </message>
</context>
<context>
    <name>launch.bisect_run_deleted</name>
    <message>
        <source>Run %1, which the bisection requires, has been deleted.</source>
        <translation>Der Lauf %1, den die Bisektion benötigt, wurde gelöscht.</translation>
    </message>
</context>
<context>
    <name>launch.digest_unresolved</name>
    <message>
        <source>No trusted run in this workspace has a value of %1 with the digest %2. Pass the value itself.</source>
        <translation>Kein vertrauenswürdiger Lauf in diesem Arbeitsbereich hat einen Wert von %1 mit dem Hashwert %2. Den Wert selbst angeben.</translation>
    </message>
</context>
<context>
    <name>launch.elastic_node_count</name>
    <message>
        <source>Cannot set world_size: the launcher&apos;s node count is an elastic range.</source>
        <translation>world_size kann nicht gesetzt werden: Die Knotenanzahl des Launchers ist ein elastischer Bereich.</translation>
    </message>
</context>
<context>
    <name>launch.empty_command</name>
    <message>
        <source>No command to record. Pass it after &quot;--&quot;.</source>
        <translation>Kein Befehl zum Aufzeichnen. Ihn nach „--“ angeben.</translation>
    </message>
</context>
<context>
    <name>launch.interpreter_not_found</name>
    <message>
        <source>Invalid value for python: %1 is not an executable file.</source>
        <translation>Ungültiger Wert für python: %1 ist keine ausführbare Datei.</translation>
    </message>
</context>
<context>
    <name>launch.invalid_recipe_file</name>
    <message>
        <source>Invalid recipe file %1: %2</source>
        <translation>Ungültige Rezeptdatei %1: %2</translation>
    </message>
</context>
<context>
    <name>launch.job_already_running</name>
    <message>
        <source>Job %1 is already running in another Rundiff process.</source>
        <translation>Der Job %1 läuft bereits in einem anderen Rundiff-Prozess.</translation>
    </message>
</context>
<context>
    <name>launch.lockstep_conflict</name>
    <message>
        <source>--lockstep cannot be combined with --seeds above 1 or trace=false.</source>
        <translation>--lockstep kann nicht mit --seeds über 1 oder trace=false kombiniert werden.</translation>
    </message>
</context>
<context>
    <name>launch.lockstep_needs_script</name>
    <message>
        <source>--lockstep requires a recorded PyTorch script, but %1 has no trace of one.</source>
        <translation>--lockstep erfordert ein aufgezeichnetes PyTorch-Skript, und %1 ist keines.</translation>
    </message>
</context>
<context>
    <name>launch.no_batch_norm</name>
    <message>
        <source>%1 does not apply to %2, which has no BatchNorm module.</source>
        <translation>%1 ist auf %2 nicht anwendbar, da es kein BatchNorm-Modul hat.</translation>
    </message>
</context>
<context>
    <name>launch.no_command</name>
    <message>
        <source>%1 was imported from logs and has no stored command. Pass one with: rundiff rerun RUN --set K=V -- COMMAND</source>
        <translation>%1 wurde aus Logs importiert und hat keinen Befehl. Einmal angeben: rundiff rerun RUN --set K=V -- COMMAND</translation>
    </message>
</context>
<context>
    <name>launch.no_ddp</name>
    <message>
        <source>%1 does not apply to %2, which does not use DistributedDataParallel.</source>
        <translation>%1 gilt nicht für %2: Dort wird DistributedDataParallel nicht verwendet.</translation>
    </message>
</context>
<context>
    <name>launch.no_free_port</name>
    <message>
        <source>No free port for the lockstep follower: %1</source>
        <translation>Kein freier Port für den Lockstep-Follower: %1</translation>
    </message>
</context>
<context>
    <name>launch.no_gpu</name>
    <message>
        <source>%1 does not apply to %2, which uses no GPU.</source>
        <translation>%1 gilt nicht für %2: Dort wird keine GPU verwendet.</translation>
    </message>
</context>
<context>
    <name>launch.no_inplace_module</name>
    <message>
        <source>%1 does not apply to %2, which has no module with an inplace option.</source>
        <translation>%1 ist auf %2 nicht anwendbar, da es kein Modul mit einer inplace-Option hat.</translation>
    </message>
</context>
<context>
    <name>launch.no_launcher</name>
    <message>
        <source>world_size requires a command that uses torchrun or accelerate launch. If the script has its own argument for the process count, set arg.NAME.</source>
        <translation>world_size erfordert einen Befehl mit torchrun oder accelerate launch. Hat das Skript ein eigenes Argument für die Prozessanzahl, arg.NAME setzen.</translation>
    </message>
</context>
<context>
    <name>launch.output_is_input</name>
    <message>
        <source>%1 is an input file of a run. Choose a different output path.</source>
        <translation>%1 ist eine Eingabedatei eines Laufs. Einen anderen Ausgabepfad wählen.</translation>
    </message>
</context>
<context>
    <name>launch.overwrite_unconfirmed</name>
    <message>
        <source>The rerun would overwrite its baseline&apos;s files: %1%2. Change the output path with --set arg.NAME=PATH, or pass --overwrite.</source>
        <translation>Die Wiederholung würde Dateien ihrer Baseline überschreiben: %1%2. Den Ausgabepfad mit --set arg.NAME=PATH ändern oder --overwrite angeben.</translation>
    </message>
</context>
<context>
    <name>launch.positional_out_of_range</name>
    <message>
        <source>Cannot set %1: the command has too few positional arguments.</source>
        <translation>%1 kann nicht gesetzt werden: Der Befehl hat zu wenige Positionsargumente.</translation>
    </message>
</context>
<context>
    <name>launch.precision_needs_fp32</name>
    <message>
        <source>Invalid precision=%1: a command accepts only fp32. If the script has its own argument, set arg.NAME.</source>
        <translation>Ungültig: precision=%1. Ein Befehl akzeptiert nur fp32. Wenn das Skript ein eigenes Argument hat, setzen Sie arg.NAME.</translation>
    </message>
</context>
<context>
    <name>launch.program_not_found</name>
    <message>
        <source>Program &quot;%1&quot; not found. Pass the program and each of its arguments separately; the command is not run in a shell.</source>
        <translation>Programm „%1“ nicht gefunden. Das Programm und jedes Argument einzeln angeben; der Befehl läuft nicht in einer Shell.</translation>
    </message>
</context>
<context>
    <name>launch.recipe_only_setting</name>
    <message>
        <source>%1 applies only to recipes. If the script has such an argument, set arg.%1.</source>
        <translation>%1 gilt nur für Rezepte. Hat das Skript ein solches Argument, arg.%1 setzen.</translation>
    </message>
</context>
<context>
    <name>launch.recipe_unknown_key</name>
    <message>
        <source>Unknown key &quot;%1&quot;. Valid keys are model, sizes, data and settings.</source>
        <translation>Unbekannter Schlüssel „%1“. Gültige Schlüssel sind model, sizes, data und settings.</translation>
    </message>
</context>
<context>
    <name>launch.recipe_with_command</name>
    <message>
        <source>%1 is a run of the recipe %2 and does not accept a command.</source>
        <translation>%1 ist ein Lauf des Rezepts %2 und akzeptiert keinen Befehl.</translation>
    </message>
</context>
<context>
    <name>launch.recipe_without_model</name>
    <message>
        <source>The key &quot;model&quot; is missing. Add a line such as &quot;model: lenet&quot;.</source>
        <translation>Der Schlüssel „model“ fehlt. Eine Zeile wie „model: lenet“ hinzufügen.</translation>
    </message>
</context>
<context>
    <name>launch.rendezvous_directory_failed</name>
    <message>
        <source>Cannot create the lockstep directory %1. Check TMPDIR.</source>
        <translation>Das Lockstep-Verzeichnis %1 kann nicht angelegt werden. TMPDIR prüfen.</translation>
    </message>
</context>
<context>
    <name>launch.secret_missing</name>
    <message>
        <source>The baseline has a masked secret. Set the variable %1 to its value.</source>
        <translation>Die Baseline enthält ein maskiertes Secret. Die Variable %1 auf seinen Wert setzen.</translation>
    </message>
</context>
<context>
    <name>launch.setting_needs_probe</name>
    <message>
        <source>%1 is applied by the probe, which found no PyTorch training in %2.</source>
        <translation>%1 wird von der Sonde angewendet, die in %2 kein PyTorch-Training gefunden hat.</translation>
    </message>
</context>
<context>
    <name>launch.shell_command_string</name>
    <message>
        <source>%1 cannot be set inside a shell command string (sh -c). Record the command without the shell.</source>
        <translation>%1 kann nicht innerhalb einer Shell-Befehlszeichenkette (sh -c) gesetzt werden. Den Befehl ohne die Shell aufzeichnen.</translation>
    </message>
</context>
<context>
    <name>launch.shell_operator</name>
    <message>
        <source>Unexpected %1: the command is not run in a shell. Quote the character to pass it as an argument.</source>
        <translation>Unerwartetes %1: Der Befehl läuft nicht in einer Shell. Das Zeichen in Anführungszeichen setzen, um es als Argument zu übergeben.</translation>
    </message>
</context>
<context>
    <name>launch.supervisor_start_failed</name>
    <message>
        <source>Cannot start %1, which is required for recording: %2</source>
        <translation>%1 wird zum Aufzeichnen benötigt und kann nicht gestartet werden: %2</translation>
    </message>
</context>
<context>
    <name>launch.untrusted_run</name>
    <message>
        <source>%1 is not in the trust store, and a run file can contain any command. Pass --trust to execute it.</source>
        <translation>%1 ist nicht vertrauenswürdig: Der Lauf wurde anderswo erstellt, und eine Laufdatei kann jeden Befehl enthalten. Zum Ausführen --trust angeben.</translation>
    </message>
</context>
<context>
    <name>launch.variable_not_inherited</name>
    <message>
        <source>Cannot set %1: env -i or --export in the command hides the variable from the script.</source>
        <translation>%1 kann nicht gesetzt werden: env -i oder --export im Befehl verbirgt die Variable vor dem Skript.</translation>
    </message>
</context>
<context>
    <name>launch.worker_start_failed</name>
    <message>
        <source>Cannot start the LibTorch worker %1: %2. Install the package rundiff-worker, or set RUNDIFF_WORKER to the worker&apos;s path. Importing, comparing and recording your own script do not require it.</source>
        <translation>Der LibTorch-Worker %1 kann nicht gestartet werden: %2. Das Paket rundiff-worker installieren oder RUNDIFF_WORKER auf den Pfad des Workers setzen. Importieren, Vergleichen und das Aufzeichnen eigener Skripte benötigen ihn nicht.</translation>
    </message>
</context>
<context>
    <name>launch.working_directory_missing</name>
    <message>
        <source>Working directory %1 does not exist. Pass the command again after &quot;--&quot;.</source>
        <translation>Das Arbeitsverzeichnis %1 existiert nicht. Den Befehl nach „--“ erneut angeben.</translation>
    </message>
</context>
<context>
    <name>launch.world_size_not_divisible</name>
    <message>
        <source>world_size=%1 is not a multiple of the launcher&apos;s node count (%2).</source>
        <translation>world_size=%1 ist kein Vielfaches der Knotenanzahl des Launchers (%2).</translation>
    </message>
</context>
<context>
    <name>launch.write_failed</name>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>%1 lässt sich nicht schreiben: %2</translation>
    </message>
</context>
<context>
    <name>machine.built_without_cuda</name>
    <message>
        <source>%1 needs a GPU, but this worker was built without CUDA.</source>
        <translation>%1 benötigt eine GPU, aber dieser Worker wurde ohne CUDA gebaut.</translation>
    </message>
</context>
<context>
    <name>machine.no_gpu</name>
    <message>
        <source>%1 needs a GPU, but no CUDA device was found.</source>
        <translation>%1 benötigt eine GPU, aber es wurde kein CUDA-Gerät gefunden.</translation>
    </message>
</context>
<context>
    <name>machine.rank_summary</name>
    <message>
        <source>Rank %1 of %2 on %3. Threads: %4. Deterministic algorithms: %5.</source>
        <translation>Rank %1 von %2 auf %3. Threads: %4. Deterministische Algorithmen: %5.</translation>
    </message>
</context>
<context>
    <name>machine.too_few_gpus_for_nccl</name>
    <message>
        <source>NCCL requires one GPU per rank, but this machine has %1 for %2 ranks. Set backend=gloo to share a GPU.</source>
        <translation>NCCL benötigt eine GPU pro Rank, aber diese Maschine hat %1 für %2 Ranks. Mit backend=gloo lässt sich eine GPU teilen.</translation>
    </message>
</context>
<context>
    <name>probe.compile_no_effect</name>
    <message>
        <source>compile had no effect: the script does not call torch.compile.</source>
        <translation>compile hatte keine Wirkung: Das Skript ruft torch.compile nicht auf.</translation>
    </message>
</context>
<context>
    <name>probe.compiled_backward_untraced</name>
    <message>
        <source>Module gradients are not traced in a backward pass that uses compiled autograd.</source>
        <translation>In einem Backward-Pass mit Compiled Autograd fehlen die Gradienten der Module im Trace.</translation>
    </message>
</context>
<context>
    <name>probe.compiled_function_untraced</name>
    <message>
        <source>Module calls inside functions compiled with torch.compile are not traced.</source>
        <translation>Modulaufrufe in Funktionen, die mit torch.compile kompiliert sind, fehlen im Trace.</translation>
    </message>
</context>
<context>
    <name>probe.compiled_module_untraced</name>
    <message>
        <source>Submodules of %1 are not traced, because it uses torch.compile or TorchScript.</source>
        <translation>Die Untermodule von %1 fehlen im Trace, weil es torch.compile oder TorchScript verwendet.</translation>
    </message>
</context>
<context>
    <name>probe.cuda_graph_untraced</name>
    <message>
        <source>The inside of CUDA graphs is not traced, only their data, outputs, gradients and weights.</source>
        <translation>Das Innere von CUDA-Graphen fehlt im Trace; er enthält nur ihre Daten, Ausgaben, Gradienten und Gewichte.</translation>
    </message>
</context>
<context>
    <name>probe.cuda_graph_with_steps</name>
    <message>
        <source>a CUDA graph contains several optimizer steps.</source>
        <translation>Ein CUDA-Graph enthält mehrere Optimiererschritte.</translation>
    </message>
</context>
<context>
    <name>probe.ddp_setting_no_effect</name>
    <message>
        <source>%1 had no effect: the script does not use DistributedDataParallel.</source>
        <translation>%1 hatte keine Wirkung: Das Skript verwendet DistributedDataParallel nicht.</translation>
    </message>
</context>
<context>
    <name>probe.forward_steps_truncated</name>
    <message>
        <source>Only the first %1 calls of a script without a backward pass are traced.</source>
        <translation>Nur die ersten %1 Aufrufe eines Skripts ohne Backward-Pass stehen im Trace.</translation>
    </message>
</context>
<context>
    <name>probe.inplace_no_effect</name>
    <message>
        <source>inplace had no effect: no module of the model has an inplace option.</source>
        <translation>inplace hatte keine Wirkung: Kein Modul des Modells hat eine inplace-Option.</translation>
    </message>
</context>
<context>
    <name>probe.internal_error</name>
    <message>
        <source>Internal error in the probe: %1</source>
        <translation>Interner Fehler der Sonde: %1</translation>
    </message>
</context>
<context>
    <name>probe.lockstep_first_process_only</name>
    <message>
        <source>Lockstep applies only to the first training process of each rank.</source>
        <translation>Der Gleichschritt gilt nur für den ersten Trainingsprozess jedes Ranks.</translation>
    </message>
</context>
<context>
    <name>probe.lockstep_leader_ended</name>
    <message>
        <source>Lockstep was not applied: the leader run exited before training started.</source>
        <translation>Der Gleichschritt wurde nicht angewendet: Der führende Lauf endete vor Beginn des Trainings.</translation>
    </message>
</context>
<context>
    <name>probe.lockstep_shape_mismatch</name>
    <message>
        <source>Lockstep stopped before step %1: the parameter shapes of the two models differ.</source>
        <translation>Der Gleichschritt endete vor Schritt %1: Die Parameter der beiden Modelle haben verschiedene Formen.</translation>
    </message>
</context>
<context>
    <name>probe.lockstep_unsupported_sharding</name>
    <message>
        <source>Lockstep stopped before step %1: the layout of the sharded parameters is not supported.</source>
        <translation>Der Gleichschritt endete vor Schritt %1: Das Layout der geshardeten Parameter wird nicht unterstützt.</translation>
    </message>
</context>
<context>
    <name>probe.model_parallel</name>
    <message>
        <source>The run is model parallel, so its trace is comparable only with a run that has the same partitioning.</source>
        <translation>Der Lauf ist modellparallel, daher ist sein Trace nur mit einem gleich partitionierten Lauf vergleichbar.</translation>
    </message>
</context>
<context>
    <name>probe.module_not_inspected</name>
    <message>
        <source>The attributes, arguments and code of %1 are not recorded: %2</source>
        <translation>Die Attribute, Argumente und der Code von %1 werden nicht aufgezeichnet: %2</translation>
    </message>
</context>
<context>
    <name>probe.multiple_training_threads</name>
    <message>
        <source>Multiple threads are training; forward passes are traced in only one thread at a time.</source>
        <translation>Mehrere Threads trainieren; Forward-Pässe werden jeweils nur in einem Thread erfasst.</translation>
    </message>
</context>
<context>
    <name>probe.no_optimizer</name>
    <message>
        <source>The script has no optimizer, so each backward pass counts as one step.</source>
        <translation>Das Skript hat keinen Optimierer, daher zählt jeder Backward-Pass als ein Schritt.</translation>
    </message>
</context>
<context>
    <name>probe.optimizer_gradients_untraced</name>
    <message>
        <source>The gradients that %1 passes to its optimizer are not traced.</source>
        <translation>Die Gradienten, die %1 an seinen Optimizer übergibt, fehlen im Trace.</translation>
    </message>
</context>
<context>
    <name>probe.precision_casts_remain</name>
    <message>
        <source>precision=fp32 leaves explicit 16-bit casts in place in PyTorch %1.</source>
        <translation>precision=fp32 lässt explizite 16-Bit-Konvertierungen in PyTorch %1 unverändert.</translation>
    </message>
</context>
<context>
    <name>probe.same_batches_no_effect</name>
    <message>
        <source>same_batches had no effect: the script uses neither RandomSampler nor DistributedSampler.</source>
        <translation>same_batches hatte keine Wirkung: Das Skript verwendet weder RandomSampler noch DistributedSampler.</translation>
    </message>
</context>
<context>
    <name>probe.sharded_parameters_untraced</name>
    <message>
        <source>Sharded parameters, their gradients and their updates are not traced.</source>
        <translation>Geshardete Parameter, ihre Gradienten und ihre Updates fehlen im Trace.</translation>
    </message>
</context>
<context>
    <name>probe.sync_batchnorm_no_effect</name>
    <message>
        <source>sync_batchnorm had no effect: the model has no batch norm layer.</source>
        <translation>sync_batchnorm hatte keine Wirkung: Das Modell hat keine Batch-Norm-Schicht.</translation>
    </message>
</context>
<context>
    <name>probe.tf32_no_effect</name>
    <message>
        <source>tf32 had no effect: the script uses no GPU.</source>
        <translation>tf32 hatte keine Wirkung: Das Skript verwendet keine GPU.</translation>
    </message>
</context>
<context>
    <name>probe.torch_too_old</name>
    <message>
        <source>PyTorch %1 is not traced: tracing requires version 1.10 or later.</source>
        <translation>Für PyTorch %1 gibt es keinen Trace: Tracing erfordert Version 1.10 oder neuer.</translation>
    </message>
</context>
<context>
    <name>probe.trace_compiled_unsupported</name>
    <message>
        <source>trace_compiled does not support PyTorch %1.</source>
        <translation>trace_compiled unterstützt PyTorch %1 nicht.</translation>
    </message>
</context>
<context>
    <name>probe.tracing_stopped</name>
    <message>
        <source>Tracing stopped after %1 steps: %2</source>
        <translation>Das Tracing wurde beendet (erfasste Schritte: %1): %2</translation>
    </message>
</context>
<context>
    <name>probe.unsupported_tensors_untraced</name>
    <message>
        <source>Some tensors are not traced: sparse, nested, complex, quantized, sharded and vmapped tensors, and devices other than CPU and CUDA, are unsupported.</source>
        <translation>Einige Tensoren fehlen im Trace: Dünn besetzte, verschachtelte, komplexe, quantisierte, geshardete und vmap-Tensoren sowie andere Geräte als CPU und CUDA werden nicht unterstützt.</translation>
    </message>
</context>
<context>
    <name>replay.batches_differ</name>
    <message>
        <source>The runs&apos; batches have other samples or shapes. With a DataLoader, rerun both with same_batches=true and replay those runs.</source>
        <translation>Die Batches der Läufe haben verschiedene Samples oder Formen. Wiederholen Sie bei einem DataLoader beide mit same_batches=true und führen Sie das Replay mit diesen Läufen aus.</translation>
    </message>
</context>
<context>
    <name>replay.budget_exceeded</name>
    <message>
        <source>The state of %1 and its model&apos;s inputs and outputs exceed a third of the disk budget. Raise --disk-budget, or use a workspace with more free space.</source>
        <translation>Der Zustand von %1 und die Ein- und Ausgaben des Modells überschreiten ein Drittel des Speicherbudgets. Erhöhen Sie --disk-budget oder verwenden Sie einen Arbeitsbereich mit mehr freiem Platz.</translation>
    </message>
</context>
<context>
    <name>replay.cancelled</name>
    <message>
        <source>The replay was cancelled.</source>
        <translation>Das Replay wurde abgebrochen.</translation>
    </message>
</context>
<context>
    <name>replay.compiler_fault</name>
    <message>
        <source>The modules agree with compile=false, so the difference is introduced by torch.compile.</source>
        <translation>Mit compile=false stimmen die Module überein, der Unterschied entsteht also durch torch.compile.</translation>
    </message>
</context>
<context>
    <name>replay.fp32_pass_failed</name>
    <message>
        <source>%1 does not run in fp32. %2</source>
        <translation>%1 läuft nicht in fp32. %2</translation>
    </message>
</context>
<context>
    <name>replay.fp32_pass_skipped</name>
    <message>
        <source>%1 does not run in fp32, so a difference below its rounding error is not found. %2</source>
        <translation>%1 läuft nicht in fp32, daher wird ein Unterschied unterhalb seines Rundungsfehlers nicht gefunden. %2</translation>
    </message>
</context>
<context>
    <name>replay.invalid_step</name>
    <message>
        <source>Invalid --step %1: %2 has %3 steps, counted from 0.</source>
        <translation>Ungültig: --step %1. %2 hat %3 Schritte, gezählt ab 0.</translation>
    </message>
</context>
<context>
    <name>replay.location_error</name>
    <message>
        <source>Error while locating the fault: %1</source>
        <translation>Fehler bei der Lokalisierung: %1</translation>
    </message>
</context>
<context>
    <name>replay.no_command</name>
    <message>
        <source>%1 has no command to replay. Record both runs with rundiff record -- COMMAND.</source>
        <translation>%1 hat keinen Befehl für ein Replay. Zeichnen Sie beide Läufe mit rundiff record -- COMMAND auf.</translation>
    </message>
</context>
<context>
    <name>replay.no_faulty_module</name>
    <message>
        <source>No reproducer was written, since no module is at fault.</source>
        <translation>Es wurde kein Reproduktionsskript geschrieben, da kein Modul fehlerhaft ist.</translation>
    </message>
</context>
<context>
    <name>replay.no_fp32_result</name>
    <message>
        <source>Neither run could be replayed in fp32.</source>
        <translation>Für keinen der Läufe war ein Replay in fp32 möglich.</translation>
    </message>
</context>
<context>
    <name>replay.no_training</name>
    <message>
        <source>%1 cannot be replayed: the probe found no PyTorch training in it.</source>
        <translation>Für %1 ist kein Replay möglich: Die Sonde hat darin kein PyTorch-Training gefunden.</translation>
    </message>
</context>
<context>
    <name>replay.non_finite_gradients</name>
    <message>
        <source>Some gradients of %1 are not finite in this step, and were not compared.</source>
        <translation>Einige Gradienten von %1 sind in diesem Schritt nicht endlich und wurden nicht verglichen.</translation>
    </message>
</context>
<context>
    <name>replay.not_reproduced</name>
    <message>
        <source>No reproducer was written, since a standalone copy of the module does not show the difference.</source>
        <translation>Es wurde kein Reproduktionsskript geschrieben, da eine eigenständige Kopie des Moduls den Unterschied nicht zeigt.</translation>
    </message>
</context>
<context>
    <name>replay.nothing_compared</name>
    <message>
        <source>No module&apos;s output could be compared.</source>
        <translation>Die Ausgabe keines Moduls konnte verglichen werden.</translation>
    </message>
</context>
<context>
    <name>replay.operator_pass_failed</name>
    <message>
        <source>The operators of %1 were not recorded. %2</source>
        <translation>Die Operatoren von %1 wurden nicht aufgezeichnet. %2</translation>
    </message>
</context>
<context>
    <name>replay.pass_failed</name>
    <message>
        <source>%1 cannot be replayed. %2</source>
        <translation>Für %1 ist kein Replay möglich. %2</translation>
    </message>
</context>
<context>
    <name>replay.recipe_unsupported</name>
    <message>
        <source>%1 is a run of a recipe, which cannot be replayed. Rerun both runs with precision=fp32 and compare those.</source>
        <translation>%1 ist ein Lauf eines Rezepts, für den kein Replay möglich ist. Wiederholen Sie beide Läufe mit precision=fp32 und vergleichen Sie diese.</translation>
    </message>
</context>
<context>
    <name>replay.reproducer_directory_in_use</name>
    <message>
        <source>Invalid --reproducer %1: expected a new or empty directory.</source>
        <translation>Ungültig: --reproducer %1. Erwartet wird ein neues oder leeres Verzeichnis.</translation>
    </message>
</context>
<context>
    <name>replay.results_damaged</name>
    <message>
        <source>Cannot read the replay&apos;s results in %1: %2</source>
        <translation>Die Ergebnisse des Replays in %1 können nicht gelesen werden: %2</translation>
    </message>
</context>
<context>
    <name>replay.step_not_reached</name>
    <message>
        <source>The script ended before it called a PyTorch model in step %1.</source>
        <translation>Das Skript endete, bevor es in Schritt %1 ein PyTorch-Modell aufrief.</translation>
    </message>
</context>
<context>
    <name>replay.still_running</name>
    <message>
        <source>%1 is still running, so it cannot be replayed yet.</source>
        <translation>%1 läuft noch, daher ist noch kein Replay möglich.</translation>
    </message>
</context>
<context>
    <name>replay.unknown_module</name>
    <message>
        <source>Invalid --module &quot;%1&quot;: %2 has no such module.</source>
        <translation>Ungültig: --module &quot;%1&quot;. %2 hat kein solches Modul.</translation>
    </message>
</context>
<context>
    <name>rundiff::AppController</name>
    <message numerus="yes">
        <source>Import canceled after %n run(s).</source>
        <translation>
            <numerusform>Import nach %n Lauf abgebrochen.</numerusform>
            <numerusform>Import nach %n Läufen abgebrochen.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Imported %n run(s).</source>
        <translation>
            <numerusform>%n Lauf importiert.</numerusform>
            <numerusform>%n Läufe importiert.</numerusform>
        </translation>
    </message>
    <message>
        <source>There is no run &quot;%1&quot;.</source>
        <translation>Es gibt keinen Lauf „%1“.</translation>
    </message>
</context>
<context>
    <name>rundiff::Bisector</name>
    <message>
        <source>A bisection is already running. Stop its current trial before starting another.</source>
        <translation>Eine Bisektion läuft bereits. Ihren aktuellen Versuch stoppen, um eine andere zu starten.</translation>
    </message>
</context>
<context>
    <name>rundiff::CellPane</name>
    <message>
        <source>%1 — %2</source>
        <translation>%1 — %2</translation>
    </message>
    <message>
        <source>A</source>
        <translation>A</translation>
    </message>
    <message>
        <source>B</source>
        <translation>B</translation>
    </message>
    <message>
        <source>Click a cell of the heat map.</source>
        <translation>Auf eine Zelle der Heatmap klicken.</translation>
    </message>
    <message>
        <source>Rerun Both with a Full Trace of This Step</source>
        <translation>Beide wiederholen, hier mit vollem Trace</translation>
    </message>
    <message>
        <source>Reruns both runs from the start, and stops them shortly after this step.</source>
        <translation>Wiederholt beide Läufe von vorn und stoppt sie kurz nach diesem Schritt.</translation>
    </message>
    <message>
        <source>Step %1, %2</source>
        <translation>Schritt %1, %2</translation>
    </message>
    <message>
        <source>Tensor statistics of the selected cell</source>
        <translation>Tensorstatistik der gewählten Zelle</translation>
    </message>
    <message>
        <source>The runs have no common tensor in this cell.</source>
        <translation>Die Läufe haben hier keinen Tensor gemeinsam.</translation>
    </message>
    <message>
        <source>This step has only per-phase summaries, with no per-module data.</source>
        <translation>Für diesen Schritt gibt es nur Zusammenfassungen je Phase, keine Daten je Modul.</translation>
    </message>
    <message>
        <source>dtype</source>
        <translation>dtype</translation>
    </message>
    <message>
        <source>equal bits</source>
        <translation>bitgleich</translation>
    </message>
    <message>
        <source>no</source>
        <translation>nein</translation>
    </message>
    <message>
        <source>non-finite</source>
        <translation>NaN, ∞</translation>
    </message>
    <message>
        <source>norm</source>
        <translation>Norm</translation>
    </message>
    <message>
        <source>not comparable</source>
        <translation>nicht vergleichbar</translation>
    </message>
    <message>
        <source>rank %1</source>
        <translation>Rank %1</translation>
    </message>
    <message>
        <source>ratio B / A</source>
        <translation>B / A</translation>
    </message>
    <message>
        <source>relative error</source>
        <translation>relativer Fehler</translation>
    </message>
    <message>
        <source>rows</source>
        <translation>Zeilen</translation>
    </message>
    <message>
        <source>yes</source>
        <translation>ja</translation>
    </message>
</context>
<context>
    <name>rundiff::ChartBar</name>
    <message>
        <source>&amp;Filter Metrics</source>
        <translation>Metriken &amp;filtern</translation>
    </message>
    <message>
        <source>&amp;Logarithmic Y</source>
        <translation>Logarithmische &amp;Y-Achse</translation>
    </message>
    <message>
        <source>&amp;Reset Zoom</source>
        <translation>&amp;Zoom zurücksetzen</translation>
    </message>
    <message>
        <source>Affects only the charts, never the verdict</source>
        <translation>Wirkt nur auf die Diagramme, nie auf den Befund</translation>
    </message>
    <message>
        <source>B − A</source>
        <translation>B − A</translation>
    </message>
    <message>
        <source>B − A &amp;Strip</source>
        <translation>&amp;Streifen B − A</translation>
    </message>
    <message>
        <source>Bands</source>
        <translation>Bänder</translation>
    </message>
    <message>
        <source>Chart Controls</source>
        <translation>Diagrammleiste</translation>
    </message>
    <message>
        <source>Epoch</source>
        <translation>Epoche</translation>
    </message>
    <message>
        <source>Filter metrics</source>
        <translation>Metriken filtern</translation>
    </message>
    <message>
        <source>Ignore &amp;Outliers</source>
        <translation>&amp;Ausreißer ignorieren</translation>
    </message>
    <message>
        <source>Ignore outliers</source>
        <translation>Ohne Ausreißer</translation>
    </message>
    <message>
        <source>Log x</source>
        <translation>Log x</translation>
    </message>
    <message>
        <source>Log y</source>
        <translation>Log y</translation>
    </message>
    <message>
        <source>Logarithmic &amp;X</source>
        <translation>Logarithmische &amp;X-Achse</translation>
    </message>
    <message>
        <source>Reset zoom</source>
        <translation>Zoom zurücksetzen</translation>
    </message>
    <message>
        <source>Samples seen</source>
        <translation>Gesehene Samples</translation>
    </message>
    <message>
        <source>Seeds as &amp;Bands</source>
        <translation>Seeds als &amp;Bänder</translation>
    </message>
    <message>
        <source>Smoothing</source>
        <translation>Glättung</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>Schritt</translation>
    </message>
    <message>
        <source>Wall time</source>
        <translation>Laufzeit</translation>
    </message>
    <message>
        <source>X axis</source>
        <translation>X-Achse</translation>
    </message>
</context>
<context>
    <name>rundiff::ChartCard</name>
    <message>
        <source>CSV file (*.csv)</source>
        <translation>CSV-Datei (*.csv)</translation>
    </message>
    <message>
        <source>Copy Data as CSV</source>
        <translation>Daten als CSV kopieren</translation>
    </message>
    <message>
        <source>Copy Image</source>
        <translation>Bild kopieren</translation>
    </message>
    <message>
        <source>Maximize</source>
        <translation>Maximieren</translation>
    </message>
    <message>
        <source>Metric to pair with %1:</source>
        <translation>Metrik, die mit %1 gepaart wird:</translation>
    </message>
    <message>
        <source>Pair Metrics</source>
        <translation>Metriken paaren</translation>
    </message>
    <message>
        <source>Pair with Another Metric…</source>
        <translation>Mit anderer Metrik paaren…</translation>
    </message>
    <message>
        <source>Pin</source>
        <translation>Anheften</translation>
    </message>
    <message>
        <source>Save Data as CSV…</source>
        <translation>Daten als CSV speichern…</translation>
    </message>
    <message>
        <source>Save Image…</source>
        <translation>Bild speichern…</translation>
    </message>
    <message>
        <source>There is no unpaired metric to pair with %1.</source>
        <translation>Es gibt keine ungepaarte Metrik, die sich mit %1 paaren ließe.</translation>
    </message>
    <message>
        <source>Undo Manual Pairing</source>
        <translation>Manuelle Paarung aufheben</translation>
    </message>
</context>
<context>
    <name>rundiff::ChartGrid</name>
    <message>
        <source>Charts</source>
        <translation>Diagramme</translation>
    </message>
    <message>
        <source>Check a run in the table to plot it.</source>
        <translation>Einen Lauf in der Tabelle ankreuzen, um ihn anzuzeigen.</translation>
    </message>
    <message>
        <source>Loss and quality</source>
        <translation>Loss und Qualität</translation>
    </message>
    <message>
        <source>No metric matches the filter.</source>
        <translation>Keine Metrik passt zum Filter.</translation>
    </message>
    <message>
        <source>No points yet.</source>
        <translation>Noch keine Punkte.</translation>
    </message>
    <message>
        <source>Other metrics</source>
        <translation>Weitere Metriken</translation>
    </message>
    <message>
        <source>Pinned</source>
        <translation>Angeheftet</translation>
    </message>
</context>
<context>
    <name>rundiff::ChartView</name>
    <message>
        <source>%1, by epoch</source>
        <translation>%1, nach Epoche</translation>
    </message>
    <message>
        <source>%1, by samples seen</source>
        <translation>%1, nach gesehenen Samples</translation>
    </message>
    <message>
        <source>Chart of %1</source>
        <translation>Diagramm von %1</translation>
    </message>
    <message>
        <source>Loading…</source>
        <translation>Wird geladen…</translation>
    </message>
</context>
<context>
    <name>rundiff::CrosshairTooltip</name>
    <message>
        <source>%1 s</source>
        <translation>%1 s</translation>
    </message>
    <message>
        <source>%1 samples</source>
        <translation>%1 Samples</translation>
    </message>
    <message>
        <source>%1 to %2</source>
        <translation>%1 bis %2</translation>
    </message>
    <message>
        <source>B − A</source>
        <translation>B − A</translation>
    </message>
    <message>
        <source>Values at the crosshair</source>
        <translation>Werte am Fadenkreuz</translation>
    </message>
    <message numerus="yes">
        <source>and %n more</source>
        <translation>
            <numerusform>und %n weitere</numerusform>
            <numerusform>und %n weitere</numerusform>
        </translation>
    </message>
    <message>
        <source>epoch %1</source>
        <translation>Epoche %1</translation>
    </message>
    <message>
        <source>nearest</source>
        <translation>am nächsten</translation>
    </message>
    <message>
        <source>seeds</source>
        <translation>Seeds</translation>
    </message>
    <message>
        <source>smoothed</source>
        <translation>geglättet</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>Schritt %1</translation>
    </message>
    <message>
        <source>value</source>
        <translation>Wert</translation>
    </message>
</context>
<context>
    <name>rundiff::DiagnosisPane</name>
    <message>
        <source>%1 failed</source>
        <translation>%1 ist gescheitert</translation>
    </message>
    <message>
        <source>Causes and evidence appear here once there is a verdict.</source>
        <translation>Ursachen und Belege erscheinen hier, sobald ein Befund vorliegt.</translation>
    </message>
    <message>
        <source>Caveats</source>
        <translation>Einschränkungen</translation>
    </message>
    <message>
        <source>Changed</source>
        <translation>Geändert</translation>
    </message>
    <message>
        <source>Diagnosis</source>
        <translation>Diagnose</translation>
    </message>
    <message>
        <source>Error origins</source>
        <translation>Fehlerursprünge</translation>
    </message>
    <message>
        <source>In both runs: %1</source>
        <translation>In beiden Läufen: %1</translation>
    </message>
    <message>
        <source>Metrics used for the verdict</source>
        <translation>Metriken für den Befund</translation>
    </message>
    <message>
        <source>Next: %1</source>
        <translation>Als Nächstes: %1</translation>
    </message>
    <message>
        <source>Other metrics (mean)</source>
        <translation>Weitere Metriken (Mittelwert)</translation>
    </message>
    <message>
        <source>Show step %1</source>
        <translation>Schritt %1 zeigen</translation>
    </message>
    <message>
        <source>Warnings for %1</source>
        <translation>Warnungen zu %1</translation>
    </message>
    <message numerus="yes">
        <source>and %n more</source>
        <translation>
            <numerusform>und %n weitere</numerusform>
            <numerusform>und %n weitere</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>rundiff::DifferencesPane</name>
    <message>
        <source>Changed</source>
        <translation>Geändert</translation>
    </message>
    <message>
        <source>Changed paths, hosts and timestamps</source>
        <translation>Geänderte Pfade, Hosts und Zeitstempel</translation>
    </message>
    <message>
        <source>Changed, but unlikely to matter</source>
        <translation>Geändert, aber wohl ohne Belang</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>Unterschiede</translation>
    </message>
    <message>
        <source>Hardware</source>
        <translation>Hardware</translation>
    </message>
    <message>
        <source>No known difference</source>
        <translation>Kein bekannter Unterschied</translation>
    </message>
    <message>
        <source>Packages</source>
        <translation>Pakete</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>Einstellungen</translation>
    </message>
</context>
<context>
    <name>rundiff::HeatMapView</name>
    <message>
        <source>Heat map of modules by steps</source>
        <translation>Heatmap der Module über die Schritte</translation>
    </message>
    <message>
        <source>Loading…</source>
        <translation>Wird geladen…</translation>
    </message>
    <message>
        <source>step %1, %2: %3</source>
        <translation>Schritt %1, %2: %3</translation>
    </message>
</context>
<context>
    <name>rundiff::JobsPane</name>
    <message>
        <source>%1 min left</source>
        <translation>noch %1 min</translation>
    </message>
    <message>
        <source>%1 s left</source>
        <translation>noch %1 s</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message>
        <source>%v of %m steps</source>
        <translation>Schritt %v von %m</translation>
    </message>
    <message>
        <source>Jobs</source>
        <translation>Jobs</translation>
    </message>
    <message>
        <source>Log</source>
        <translation>Log</translation>
    </message>
    <message>
        <source>Progress of %1</source>
        <translation>Fortschritt von %1</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>Stoppen</translation>
    </message>
    <message>
        <source>The bisection was stopped. Click Bisect to resume it.</source>
        <translation>Die Bisektion wurde gestoppt. Ein Klick auf „Bisektion“ setzt sie fort.</translation>
    </message>
    <message>
        <source>running</source>
        <translation>läuft</translation>
    </message>
    <message>
        <source>starting</source>
        <translation>startet</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>Schritt %1</translation>
    </message>
    <message>
        <source>waiting</source>
        <translation>wartet</translation>
    </message>
</context>
<context>
    <name>rundiff::Legend</name>
    <message>
        <source>Legend</source>
        <translation>Legende</translation>
    </message>
</context>
<context>
    <name>rundiff::MainWindow</name>
    <message>
        <source>%1 — Rundiff</source>
        <translation>%1 – Rundiff</translation>
    </message>
    <message>
        <source>&amp;About Rundiff</source>
        <translation>Ü&amp;ber Rundiff</translation>
    </message>
    <message>
        <source>&amp;Attach Settings or Packages to the Run…</source>
        <translation>&amp;Einstellungen oder Pakete an den Lauf anhängen…</translation>
    </message>
    <message>
        <source>&amp;Charts</source>
        <translation>Dia&amp;gramme</translation>
    </message>
    <message>
        <source>&amp;Dark</source>
        <translation>&amp;Dunkel</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>&amp;Datei</translation>
    </message>
    <message>
        <source>&amp;Go To</source>
        <translation>&amp;Gehe zu</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>&amp;Hilfe</translation>
    </message>
    <message>
        <source>&amp;Light</source>
        <translation>&amp;Hell</translation>
    </message>
    <message>
        <source>&amp;Mouse and Keyboard Controls</source>
        <translation>&amp;Maus- und Tastaturbedienung</translation>
    </message>
    <message>
        <source>&amp;New Run</source>
        <translation>&amp;Neuer Lauf</translation>
    </message>
    <message>
        <source>&amp;Open Log Directory…</source>
        <translation>L&amp;og-Verzeichnis öffnen…</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>&amp;Beenden</translation>
    </message>
    <message>
        <source>&amp;Recent Workspaces</source>
        <translation>&amp;Zuletzt verwendete Arbeitsbereiche</translation>
    </message>
    <message>
        <source>&amp;Runs</source>
        <translation>&amp;Läufe</translation>
    </message>
    <message>
        <source>&amp;Stop All Jobs</source>
        <translation>Alle Jobs &amp;stoppen</translation>
    </message>
    <message>
        <source>&amp;System Default</source>
        <translation>&amp;Systemsprache</translation>
    </message>
    <message>
        <source>&amp;System Theme</source>
        <translation>Farben des &amp;Systems</translation>
    </message>
    <message>
        <source>&amp;Train</source>
        <translation>&amp;Training</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>&amp;Ansicht</translation>
    </message>
    <message>
        <source>&lt;table cellspacing=6&gt;&lt;tr&gt;&lt;td&gt;Zoom&lt;td&gt;drag a box, Ctrl+wheel, or + and −&lt;tr&gt;&lt;td&gt;Pan&lt;td&gt;Shift+drag, the middle button, or Shift+arrow&lt;tr&gt;&lt;td&gt;Reset&lt;td&gt;double-click, or Ctrl+0&lt;tr&gt;&lt;td&gt;Read values&lt;td&gt;hover, or the left and right arrows&lt;tr&gt;&lt;td&gt;Pin, maximize&lt;td&gt;P, M&lt;tr&gt;&lt;td&gt;Copy, save, pair&lt;td&gt;right-click, or the menu key&lt;tr&gt;&lt;td&gt;Select a heat map cell&lt;td&gt;click, or the arrows&lt;tr&gt;&lt;td&gt;Label the heat map&apos;s rows&lt;td&gt;N&lt;/table&gt;</source>
        <translation>&lt;table cellspacing=6&gt;&lt;tr&gt;&lt;td&gt;Zoomen&lt;td&gt;Rahmen ziehen, Strg+Mausrad oder + und −&lt;tr&gt;&lt;td&gt;Verschieben&lt;td&gt;Umschalt+Ziehen, mittlere Maustaste oder Umschalt+Pfeil&lt;tr&gt;&lt;td&gt;Zurücksetzen&lt;td&gt;Doppelklick oder Strg+0&lt;tr&gt;&lt;td&gt;Werte ablesen&lt;td&gt;darauf zeigen oder Pfeil links und rechts&lt;tr&gt;&lt;td&gt;Anheften, maximieren&lt;td&gt;P, M&lt;tr&gt;&lt;td&gt;Kopieren, speichern, paaren&lt;td&gt;Rechtsklick oder Menütaste&lt;tr&gt;&lt;td&gt;Zelle der Heatmap wählen&lt;td&gt;Klick oder Pfeiltasten&lt;tr&gt;&lt;td&gt;Zeilen der Heatmap beschriften&lt;td&gt;N&lt;/table&gt;</translation>
    </message>
    <message>
        <source>About Rundiff</source>
        <translation>Über Rundiff</translation>
    </message>
    <message>
        <source>Attach to %1</source>
        <translation>An %1 anhängen</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Cell</source>
        <translation>Zelle</translation>
    </message>
    <message>
        <source>Charts</source>
        <translation>Diagramme</translation>
    </message>
    <message>
        <source>Closing the window stops all jobs. Their partial runs are saved.</source>
        <translation>Das Schließen des Fensters stoppt alle Jobs. Ihre unvollständigen Läufe werden gespeichert.</translation>
    </message>
    <message>
        <source>Diagnosis</source>
        <translation>Diagnose</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>Unterschiede</translation>
    </message>
    <message>
        <source>Follow &amp;Growing Logs</source>
        <translation>Wachsenden Logs &amp;folgen</translation>
    </message>
    <message>
        <source>Heat Map</source>
        <translation>Heatmap</translation>
    </message>
    <message>
        <source>Import a Text Log with a &amp;Pattern…</source>
        <translation>Textlog mit &amp;Muster importieren…</translation>
    </message>
    <message>
        <source>Import progress</source>
        <translation>Fortschritt des Imports</translation>
    </message>
    <message>
        <source>Importing… %p%</source>
        <translation>Import… %p %</translation>
    </message>
    <message>
        <source>Jobs</source>
        <translation>Jobs</translation>
    </message>
    <message>
        <source>Jobs are running</source>
        <translation>Es laufen noch Jobs</translation>
    </message>
    <message>
        <source>L&amp;anguage</source>
        <extracomment>Keep the English word too, so that users can find this menu in a language that they cannot read.</extracomment>
        <translation>S&amp;prache (Language)</translation>
    </message>
    <message>
        <source>Mouse and Keyboard Controls</source>
        <translation>Maus- und Tastaturbedienung</translation>
    </message>
    <message>
        <source>No installed font supports Chinese. Install one, such as Noto Sans CJK (fonts-noto-cjk on Debian and Ubuntu).</source>
        <translation>Keine installierte Schrift unterstützt Chinesisch. Bitte eine installieren, etwa Noto Sans CJK (fonts-noto-cjk unter Debian und Ubuntu).</translation>
    </message>
    <message>
        <source>Open Log &amp;Files…</source>
        <translation>Log-&amp;Dateien öffnen…</translation>
    </message>
    <message>
        <source>Open Log Directory</source>
        <translation>Log-Verzeichnis öffnen</translation>
    </message>
    <message>
        <source>Open Log Directory…</source>
        <translation>Log-Verzeichnis öffnen…</translation>
    </message>
    <message>
        <source>Open Log Files</source>
        <translation>Log-Dateien öffnen</translation>
    </message>
    <message>
        <source>Open or Create a &amp;Workspace…</source>
        <translation>&amp;Arbeitsbereich öffnen oder anlegen…</translation>
    </message>
    <message>
        <source>Re&amp;load Logs of Shown Runs</source>
        <translation>Logs der angezeigten Läufe &amp;neu laden</translation>
    </message>
    <message>
        <source>Rerun</source>
        <translation>Wiederholung</translation>
    </message>
    <message>
        <source>Run the &amp;Demo</source>
        <translation>&amp;Demo starten</translation>
    </message>
    <message>
        <source>Run the Demo</source>
        <translation>Demo starten</translation>
    </message>
    <message>
        <source>Rundiff %1 finds where two training runs diverge.
It is free software under the GNU General Public License, version 3.

The German and Chinese translations were made by a language model.</source>
        <translation>Rundiff %1 findet, wo zwei Trainingsläufe voneinander abweichen.
Es ist freie Software unter der GNU General Public License, Version 3.

Die deutsche und die chinesische Übersetzung stammen von einem Sprachmodell.</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>Läufe</translation>
    </message>
    <message>
        <source>Text Logs</source>
        <translation>Textlogs</translation>
    </message>
    <message>
        <source>The language changes at the next start, or if you select it again after all jobs have finished.</source>
        <translation>Die Sprache wechselt beim nächsten Start oder wenn Sie sie nach dem Ende aller Jobs erneut wählen.</translation>
    </message>
    <message>
        <source>This &amp;Chart</source>
        <translation>&amp;Dieses Diagramm</translation>
    </message>
    <message>
        <source>Workspace</source>
        <translation>Arbeitsbereich</translation>
    </message>
</context>
<context>
    <name>rundiff::NoticeBar</name>
    <message numerus="yes">
        <source>%n message(s)</source>
        <translation>
            <numerusform>%n Meldung</numerusform>
            <numerusform>%n Meldungen</numerusform>
        </translation>
    </message>
    <message>
        <source>All messages</source>
        <translation>Alle Meldungen</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>Schließen</translation>
    </message>
    <message>
        <source>Messages</source>
        <translation>Meldungen</translation>
    </message>
</context>
<context>
    <name>rundiff::PatternDialog</name>
    <message>
        <source>&amp;Save and Import</source>
        <translation>&amp;Speichern und importieren</translation>
    </message>
    <message>
        <source>A regular expression. Each named group is a metric, except step, epoch and batch, which give the x position. The pattern is saved in %1 and applies to every text log.</source>
        <translation>Ein regulärer Ausdruck. Jede benannte Gruppe ist eine Metrik, außer step, epoch und batch, die die x-Position angeben. Das Muster wird in %1 gespeichert und gilt für jedes Textlog.</translation>
    </message>
    <message>
        <source>Enter a regular expression.</source>
        <translation>Bitte ein Muster eingeben.</translation>
    </message>
    <message>
        <source>Line</source>
        <translation>Zeile</translation>
    </message>
    <message>
        <source>Log lines</source>
        <translation>Logzeilen</translation>
    </message>
    <message>
        <source>Parsed as</source>
        <translation>Gelesen als</translation>
    </message>
    <message>
        <source>Pattern</source>
        <translation>Muster</translation>
    </message>
    <message>
        <source>Pattern for %1</source>
        <translation>Muster für %1</translation>
    </message>
    <message>
        <source>The pattern matches %1 of %2 lines.</source>
        <translation>Das Muster passt auf %1 von %2 Zeilen.</translation>
    </message>
</context>
<context>
    <name>rundiff::ReportSaver</name>
    <message>
        <source>Saved %1.</source>
        <translation>%1 wurde gespeichert.</translation>
    </message>
</context>
<context>
    <name>rundiff::RerunButtons</name>
    <message>
        <source>An imported run has no stored command. Pass one with:</source>
        <translation>Ein importierter Lauf hat keinen Befehl. Diesen einmal angeben:</translation>
    </message>
    <message>
        <source>Rerun Both in Lockstep</source>
        <translation>Beide im Gleichschritt wiederholen</translation>
    </message>
    <message>
        <source>Rerun Unchanged</source>
        <translation>Unverändert wiederholen</translation>
    </message>
    <message>
        <source>Rerun with %1</source>
        <translation>Mit %1 wiederholen</translation>
    </message>
    <message>
        <source>Run More Seeds (%1)</source>
        <translation>Weitere Seeds starten (%1)</translation>
    </message>
</context>
<context>
    <name>rundiff::RerunPane</name>
    <message>
        <source>&amp;Bisect</source>
        <translation>&amp;Bisektion</translation>
    </message>
    <message>
        <source>&amp;Rerun</source>
        <translation>&amp;Wiederholen</translation>
    </message>
    <message>
        <source>Bisect</source>
        <translation>Bisektion</translation>
    </message>
    <message>
        <source>Bisect the differences to find those that make the compared run diverge from the baseline</source>
        <translation>Per Bisektion die Unterschiede finden, die den verglichenen Lauf von der Baseline abweichen lassen</translation>
    </message>
    <message>
        <source>Command for %1</source>
        <translation>Befehl für %1</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>Kopieren</translation>
    </message>
    <message>
        <source>Failed: %1</source>
        <translation>Gescheitert: %1</translation>
    </message>
    <message>
        <source>Lockstep</source>
        <translation>Gleichschritt</translation>
    </message>
    <message>
        <source>Number of runs to start, with consecutive seeds from the current seed</source>
        <translation>Anzahl der Läufe, mit fortlaufenden Seeds ab dem aktuellen</translation>
    </message>
    <message>
        <source>Output</source>
        <translation>Ausgabe</translation>
    </message>
    <message>
        <source>Record a &amp;Command…</source>
        <translation>Befehl &amp;aufzeichnen…</translation>
    </message>
    <message>
        <source>Record a Command</source>
        <translation>Befehl aufzeichnen</translation>
    </message>
    <message>
        <source>Record…</source>
        <translation>Aufzeichnen…</translation>
    </message>
    <message>
        <source>Rerun</source>
        <translation>Wiederholen</translation>
    </message>
    <message>
        <source>Rerun settings</source>
        <translation>Einstellungen der Wiederholung</translation>
    </message>
    <message>
        <source>Revert</source>
        <translation>Verwerfen</translation>
    </message>
    <message>
        <source>Run a training command with tracing</source>
        <translation>Einen eigenen Trainingsbefehl mit Trace ausführen</translation>
    </message>
    <message>
        <source>Run the original and the changed script together; the changed one starts each step from the original&apos;s weights, so that accumulated drift cannot hide a fault</source>
        <translation>Das ursprüngliche und das geänderte Skript gemeinsam ausführen; das geänderte beginnt jeden Schritt mit den Gewichten des ursprünglichen, sodass keine Drift einen Fehler verdeckt</translation>
    </message>
    <message>
        <source>Runs %1</source>
        <translation>Führt aus: %1</translation>
    </message>
    <message>
        <source>Seeds</source>
        <translation>Seeds</translation>
    </message>
    <message>
        <source>Select a run to rerun it.</source>
        <translation>Zum Wiederholen einen Lauf wählen.</translation>
    </message>
    <message>
        <source>Set Command…</source>
        <translation>Befehl angeben…</translation>
    </message>
    <message>
        <source>Show &amp;Output</source>
        <translation>A&amp;usgabe anzeigen</translation>
    </message>
    <message>
        <source>Stop the rerun as soon as it has diverged</source>
        <translation>Die Wiederholung stoppen, sobald sie abweicht</translation>
    </message>
    <message>
        <source>Until diverged</source>
        <translation>Bis zur Abweichung</translation>
    </message>
</context>
<context>
    <name>rundiff::RunsModel</name>
    <message numerus="yes">
        <source>%n run(s)</source>
        <translation>
            <numerusform>%n Lauf</numerusform>
            <numerusform>%n Läufe</numerusform>
        </translation>
    </message>
    <message>
        <source>Baseline</source>
        <translation>Baseline</translation>
    </message>
    <message>
        <source>Make this the baseline</source>
        <translation>Als Baseline festlegen</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>Notizen</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>Lauf</translation>
    </message>
    <message>
        <source>Status</source>
        <translation>Status</translation>
    </message>
    <message>
        <source>The last value of %1</source>
        <translation>Der letzte Wert von %1</translation>
    </message>
    <message>
        <source>The setting %1</source>
        <translation>Die Einstellung %1</translation>
    </message>
</context>
<context>
    <name>rundiff::RunsPane</name>
    <message>
        <source>%1 is still running. Stop it first.</source>
        <translation>%1 läuft noch. Bitte zuerst stoppen.</translation>
    </message>
    <message>
        <source>&amp;Automatic Color</source>
        <translation>&amp;Automatische Farbe</translation>
    </message>
    <message>
        <source>&amp;Color…</source>
        <translation>&amp;Farbe…</translation>
    </message>
    <message>
        <source>&amp;Delete</source>
        <translation>&amp;Löschen</translation>
    </message>
    <message>
        <source>&amp;Filter Runs</source>
        <translation>Läufe f&amp;iltern</translation>
    </message>
    <message>
        <source>&amp;Remove from Group</source>
        <translation>Aus der Gruppe en&amp;tfernen</translation>
    </message>
    <message>
        <source>&amp;Show or Hide</source>
        <translation>&amp;Ein- oder ausblenden</translation>
    </message>
    <message>
        <source>Add to &amp;Group…</source>
        <translation>In &amp;Gruppe einordnen…</translation>
    </message>
    <message numerus="yes">
        <source>Delete %n Run(s)</source>
        <translation>
            <numerusform>%n Lauf löschen</numerusform>
            <numerusform>%n Läufe löschen</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Deleted %n run(s). Press %1 to undo.</source>
        <translation>
            <numerusform>%n Lauf gelöscht. %1 macht das rückgängig.</numerusform>
            <numerusform>%n Läufe gelöscht. %1 macht das rückgängig.</numerusform>
        </translation>
    </message>
    <message>
        <source>Filter by name, note or lr=0.1</source>
        <translation>Filter: Name, Notiz oder lr=0.1</translation>
    </message>
    <message>
        <source>Filter runs</source>
        <translation>Läufe filtern</translation>
    </message>
    <message>
        <source>Group</source>
        <translation>Gruppe</translation>
    </message>
    <message>
        <source>Group Auto&amp;matically</source>
        <translation>Auto&amp;matisch gruppieren</translation>
    </message>
    <message>
        <source>Make &amp;Baseline</source>
        <translation>Als &amp;Baseline festlegen</translation>
    </message>
    <message>
        <source>Name of a new or existing group:</source>
        <translation>Name einer neuen oder vorhandenen Gruppe:</translation>
    </message>
    <message>
        <source>Not&amp;es…</source>
        <translation>N&amp;otizen…</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>Notizen</translation>
    </message>
    <message>
        <source>Re&amp;name</source>
        <translation>&amp;Umbenennen</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>Läufe</translation>
    </message>
    <message>
        <source>Show &amp;Only These</source>
        <translation>&amp;Nur diese anzeigen</translation>
    </message>
    <message>
        <source>new group</source>
        <translation>neue Gruppe</translation>
    </message>
</context>
<context>
    <name>rundiff::SettingsForm</name>
    <message>
        <source>Additional arguments for the script</source>
        <translation>Zusätzliche Argumente für das Skript</translation>
    </message>
    <message>
        <source>Environment</source>
        <translation>Umgebung</translation>
    </message>
    <message>
        <source>Environment variables for the training process; they override the run&apos;s</source>
        <translation>Umgebungsvariablen für den Trainingsprozess, mit Vorrang vor denen des Laufs</translation>
    </message>
    <message>
        <source>More arguments</source>
        <translation>Weitere Argumente</translation>
    </message>
    <message>
        <source>NAME=VALUE …</source>
        <translation>NAME=WERT …</translation>
    </message>
</context>
<context>
    <name>rundiff::TracePane</name>
    <message>
        <source>&amp;Name Every Visible Module</source>
        <translation>Alle sichtbaren &amp;Module benennen</translation>
    </message>
    <message>
        <source>&lt;b&gt;Trace&lt;/b&gt;</source>
        <translation>&lt;b&gt;Trace&lt;/b&gt;</translation>
    </message>
    <message>
        <source>All phases</source>
        <translation>Alle Phasen</translation>
    </message>
    <message>
        <source>Copy the Heat Map</source>
        <translation>Heatmap kopieren</translation>
    </message>
    <message>
        <source>Divergence</source>
        <translation>Abweichung</translation>
    </message>
    <message>
        <source>Names</source>
        <translation>Namen</translation>
    </message>
    <message>
        <source>Save the Heat Map…</source>
        <translation>Heatmap speichern…</translation>
    </message>
    <message>
        <source>Show Where the &amp;Traces Diverge</source>
        <translation>Zeigen, wo die &amp;Traces abweichen</translation>
    </message>
    <message>
        <source>The phase that the heat map shows</source>
        <translation>Die Phase, die die Heatmap zeigt</translation>
    </message>
</context>
<context>
    <name>rundiff::VerdictBar</name>
    <message>
        <source>%1 This verdict compares only these two runs, not their seed groups.</source>
        <translation>%1 Dieser Befund vergleicht nur diese beiden Läufe, nicht ihre Seed-Gruppen.</translation>
    </message>
    <message>
        <source>Comparing…</source>
        <translation>Wird verglichen…</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>Kopieren</translation>
    </message>
    <message>
        <source>Copy the &amp;Verdict</source>
        <translation>Befund &amp;kopieren</translation>
    </message>
    <message>
        <source>Copy the Full Re&amp;port</source>
        <translation>&amp;Ganzen Bericht kopieren</translation>
    </message>
    <message>
        <source>Markdown with an image (*.md)</source>
        <translation>Markdown mit Bild (*.md)</translation>
    </message>
    <message>
        <source>Report…</source>
        <translation>Bericht…</translation>
    </message>
    <message>
        <source>Sav&amp;e a Report…</source>
        <translation>Bericht s&amp;peichern…</translation>
    </message>
    <message>
        <source>Self-contained HTML page (*.html)</source>
        <translation>Eigenständige HTML-Seite (*.html)</translation>
    </message>
    <message>
        <source>Show a second run, or rerun this one with a setting changed, to get a verdict.</source>
        <translation>Für einen Befund einen zweiten Lauf anzeigen oder diesen mit einer geänderten Einstellung wiederholen.</translation>
    </message>
    <message>
        <source>Still running. Provisional verdict: %1</source>
        <translation>Läuft noch. Bisher: %1</translation>
    </message>
    <message>
        <source>The run to compare with the baseline</source>
        <translation>Der Lauf, der mit der Baseline verglichen wird</translation>
    </message>
    <message>
        <source>Waiting for the first points…</source>
        <translation>Warten auf die ersten Punkte…</translation>
    </message>
    <message>
        <source>Zoom to divergence</source>
        <translation>Dorthin zoomen</translation>
    </message>
    <message>
        <source>Zoom to the &amp;Divergence</source>
        <translation>Auf die Ab&amp;weichung zoomen</translation>
    </message>
    <message>
        <source>no verdict</source>
        <translation>kein Befund</translation>
    </message>
    <message>
        <source>running</source>
        <translation>läuft</translation>
    </message>
</context>
<context>
    <name>store.corrupt_data</name>
    <message>
        <source>%1 is corrupt: &quot;%2&quot; failed the integrity check.</source>
        <translation>%1 ist beschädigt: „%2“ hat die Integritätsprüfung nicht bestanden.</translation>
    </message>
</context>
<context>
    <name>store.create_directory_failed</name>
    <message>
        <source>Cannot create directory %1: %2</source>
        <translation>Das Verzeichnis %1 kann nicht erstellt werden: %2</translation>
    </message>
</context>
<context>
    <name>store.duplicate_run_name</name>
    <message>
        <source>A run named &quot;%1&quot; already exists.</source>
        <translation>Ein Lauf namens „%1“ existiert bereits.</translation>
    </message>
</context>
<context>
    <name>store.empty_run_name</name>
    <message>
        <source>A run name cannot be empty.</source>
        <translation>Der Name eines Laufs darf nicht leer sein.</translation>
    </message>
</context>
<context>
    <name>store.external_data</name>
    <message>
        <source>Cannot read %1: it references external data.</source>
        <translation>%1 kann nicht gelesen werden: Die Datei verweist auf externe Daten.</translation>
    </message>
</context>
<context>
    <name>store.invalid_file</name>
    <message>
        <source>%1 is corrupt or is not a run file (%2).</source>
        <translation>%1 ist beschädigt oder keine Laufdatei (%2).</translation>
    </message>
</context>
<context>
    <name>store.lock_failed</name>
    <message>
        <source>Cannot write to %1: %2</source>
        <translation>In %1 lässt sich nicht schreiben: %2</translation>
    </message>
</context>
<context>
    <name>store.not_a_run_file</name>
    <message>
        <source>%1 is an HDF5 file, but not a Rundiff run.</source>
        <translation>%1 ist eine HDF5-Datei, aber kein Rundiff-Lauf.</translation>
    </message>
</context>
<context>
    <name>store.open_workspace_failed</name>
    <message>
        <source>Cannot open the workspace %1: %2</source>
        <translation>Der Arbeitsbereich %1 lässt sich nicht öffnen: %2</translation>
    </message>
</context>
<context>
    <name>store.read_failed</name>
    <message>
        <source>Cannot read %1: %2</source>
        <translation>%1 lässt sich nicht lesen: %2</translation>
    </message>
</context>
<context>
    <name>store.repacked_file</name>
    <message>
        <source>Cannot read %1: it was compressed or repacked by another program.</source>
        <translation>%1 kann nicht gelesen werden: Die Datei wurde von einem anderen Programm komprimiert oder umgepackt.</translation>
    </message>
</context>
<context>
    <name>store.run_name_too_long</name>
    <message>
        <source>Run name &quot;%1&quot; is too long.</source>
        <translation>Der Laufname „%1“ ist zu lang.</translation>
    </message>
</context>
<context>
    <name>store.run_not_found</name>
    <message>
        <source>The run no longer exists in workspace %1.</source>
        <translation>Der Lauf existiert im Arbeitsbereich %1 nicht mehr.</translation>
    </message>
</context>
<context>
    <name>store.run_not_stored</name>
    <message>
        <source>&quot;%1&quot; was not stored. %2</source>
        <translation>„%1“ wurde nicht gespeichert. %2</translation>
    </message>
</context>
<context>
    <name>store.unsupported_format_version</name>
    <message>
        <source>%1 has format version %2, but the maximum supported version is %3. Upgrade Rundiff to open it.</source>
        <translation>%1 hat die Formatversion %2, unterstützt wird aber höchstens Version %3. Aktualisieren Sie Rundiff, um die Datei zu öffnen.</translation>
    </message>
</context>
<context>
    <name>store.write_failed</name>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>%1 lässt sich nicht schreiben: %2</translation>
    </message>
</context>
<context>
    <name>system.eacces</name>
    <message>
        <source>Permission denied</source>
        <translation>Keine Berechtigung</translation>
    </message>
</context>
<context>
    <name>system.eaddrinuse</name>
    <message>
        <source>Address already in use</source>
        <translation>Die Adresse wird bereits verwendet</translation>
    </message>
</context>
<context>
    <name>system.edquot</name>
    <message>
        <source>Disk quota exceeded</source>
        <translation>Speicherkontingent überschritten</translation>
    </message>
</context>
<context>
    <name>system.eexist</name>
    <message>
        <source>File exists</source>
        <translation>Die Datei existiert bereits</translation>
    </message>
</context>
<context>
    <name>system.efbig</name>
    <message>
        <source>File too large</source>
        <translation>Die Datei ist zu groß</translation>
    </message>
</context>
<context>
    <name>system.eio</name>
    <message>
        <source>Input/output error</source>
        <translation>Ein-/Ausgabefehler</translation>
    </message>
</context>
<context>
    <name>system.eisdir</name>
    <message>
        <source>Is a directory</source>
        <translation>Ist ein Verzeichnis</translation>
    </message>
</context>
<context>
    <name>system.emfile</name>
    <message>
        <source>Too many open files</source>
        <translation>Zu viele offene Dateien</translation>
    </message>
</context>
<context>
    <name>system.enametoolong</name>
    <message>
        <source>File name too long</source>
        <translation>Der Dateiname ist zu lang</translation>
    </message>
</context>
<context>
    <name>system.enoent</name>
    <message>
        <source>No such file or directory</source>
        <translation>Datei oder Verzeichnis nicht gefunden</translation>
    </message>
</context>
<context>
    <name>system.enospc</name>
    <message>
        <source>No space left on device</source>
        <translation>Kein Speicherplatz mehr frei</translation>
    </message>
</context>
<context>
    <name>system.enotdir</name>
    <message>
        <source>Not a directory</source>
        <translation>Ist kein Verzeichnis</translation>
    </message>
</context>
<context>
    <name>system.eperm</name>
    <message>
        <source>Operation not permitted</source>
        <translation>Vorgang nicht erlaubt</translation>
    </message>
</context>
<context>
    <name>system.erofs</name>
    <message>
        <source>Read-only file system</source>
        <translation>Das Dateisystem ist schreibgeschützt</translation>
    </message>
</context>
<context>
    <name>training.batch_size_too_large</name>
    <message>
        <source>batch_size %1 exceeds the %2 training samples.</source>
        <translation>batch_size %1 übersteigt die %2 Trainings-Samples.</translation>
    </message>
</context>
<context>
    <name>training.bucket_count</name>
    <message>
        <source>Gradient buckets: %1.</source>
        <translation>Gradienten-Buckets: %1.</translation>
    </message>
</context>
<context>
    <name>training.create_directory_failed</name>
    <message>
        <source>Cannot create the journal directory %1: %2</source>
        <translation>Das Journal-Verzeichnis %1 kann nicht angelegt werden: %2</translation>
    </message>
</context>
<context>
    <name>training.cuda_graph_untraced</name>
    <message>
        <source>Forward and backward passes are not traced with cuda_graph=true.</source>
        <translation>Forward- und Backward-Pässe werden mit cuda_graph=true nicht aufgezeichnet.</translation>
    </message>
</context>
<context>
    <name>training.tracing_unavailable</name>
    <message>
        <source>Tracing is disabled. %1</source>
        <translation>Das Tracing ist abgeschaltet. %1</translation>
    </message>
</context>
<context>
    <name>training.unused_parameters</name>
    <message>
        <source>DDP cannot all-reduce the gradients, because these parameters were unused in the backward pass: %1. Set find_unused_parameters=true.</source>
        <translation>DDP kann kein All-Reduce der Gradienten ausführen, weil diese Parameter im Backward-Pass ungenutzt waren: %1. Bitte find_unused_parameters=true setzen.</translation>
    </message>
</context>
<context>
    <name>training.world_size_mismatch</name>
    <message>
        <source>world_size is %1, but the number of started ranks is %2. Start multiple ranks with `rundiff train`, torchrun or srun.</source>
        <translation>world_size ist %1, aber die Zahl der gestarteten Ranks ist %2. Mehrere Ranks mit `rundiff train`, torchrun oder srun starten.</translation>
    </message>
</context>
<context>
    <name>worker.missing_arguments</name>
    <message>
        <source>Expected exactly one RECIPE and --journal DIR. See --help.</source>
        <translation>Genau ein RECIPE und --journal DIR erwartet. Siehe --help.</translation>
    </message>
</context>
<context>
    <name>worker.missing_option_value</name>
    <message>
        <source>Option %1 requires a value.</source>
        <translation>Die Option %1 benötigt einen Wert.</translation>
    </message>
</context>
<context>
    <name>worker.settings_heading</name>
    <message>
        <source>
Settings:
</source>
        <translation>
Einstellungen:
</translation>
    </message>
</context>
<context>
    <name>worker.unknown_option</name>
    <message>
        <source>Unknown option %1. See --help.</source>
        <translation>Unbekannte Option %1. Siehe --help.</translation>
    </message>
</context>
<context>
    <name>worker.usage</name>
    <message>
        <source>usage: rundiff-worker RECIPE --journal DIR [--rendezvous FILE] [--set NAME=VALUE]...

Trains one rank of a recipe. `rundiff train`, torchrun or srun starts one worker per rank.

  --journal DIR       output directory of all ranks; `rundiff import DIR` reads it
  --rendezvous FILE   new file for the rendezvous of ranks on one machine
  --set NAME=VALUE    overrides a setting

Recipes:
</source>
        <translation>Aufruf: rundiff-worker RECIPE --journal DIR [--rendezvous FILE] [--set NAME=VALUE]...

Trainiert einen Rank eines Rezepts. `rundiff train`, torchrun oder srun startet einen Worker pro Rank.

  --journal DIR       Ausgabeverzeichnis aller Ranks; `rundiff import DIR` liest es
  --rendezvous FILE   neue Datei für das Rendezvous der Ranks einer Maschine
  --set NAME=VALUE    überschreibt eine Einstellung

Rezepte:
</translation>
    </message>
</context>
</TS>
