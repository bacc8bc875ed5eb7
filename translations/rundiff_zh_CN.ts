<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>Bisect</name>
    <message>
        <source>%1 alone makes %2 diverge.</source>
        <translation>仅 %1 一项就会使 %2 出现分歧。</translation>
    </message>
    <message>
        <source>%1 is not reproducible as recorded, so the trials are compared with %2: %3.</source>
        <translation>%1 按录制的状态无法复现，因此各次试验与 %2 比较：%3。</translation>
    </message>
    <message>
        <source>%1 make %2 diverge only in combination.</source>
        <translation>%1 只有组合在一起才会使 %2 出现分歧。</translation>
    </message>
    <message>
        <source>%2 does not diverge from %1, so there is nothing to bisect.</source>
        <translation>%2 与 %1 没有分歧，无需二分排查。</translation>
    </message>
    <message>
        <source>Candidates (%1): %2</source>
        <translation>候选项（%1）：%2</translation>
    </message>
    <message>
        <source>No divergence from %1 was observed, even in the last environment.</source>
        <translation>即使在最后一个环境中也未观察到与 %1 的分歧。</translation>
    </message>
    <message>
        <source>No rerun can apply these differences: %1.</source>
        <translation>重跑无法应用这些差异：%1。</translation>
    </message>
    <message>
        <source>Run %1 reproduces the divergence at step %2.</source>
        <translation>运行 %1 在第 %2 步复现了该分歧。</translation>
    </message>
    <message>
        <source>Running trial %1 of about %2: %3</source>
        <translation>正在进行第 %1 次试验（共约 %2 次）：%3</translation>
    </message>
    <message>
        <source>Some trials failed or were undecided, so a smaller or earlier cause is possible.</source>
        <translation>部分试验失败或无法判定，因此可能存在更小或更早的原因。</translation>
    </message>
    <message>
        <source>The first bad environment is %1.</source>
        <translation>第一个有问题的环境是 %1。</translation>
    </message>
    <message>
        <source>There is a second cause: %1 also diverges from %2. Bisect these two runs next.</source>
        <translation>这不是唯一的原因：%1 与 %2 也存在分歧。接下来请对这两个运行进行二分排查。</translation>
    </message>
    <message>
        <source>Trial %1 cannot run: %2</source>
        <translation>试验 %1 无法运行：%2</translation>
    </message>
    <message>
        <source>Trial %1, %2: %3 (%4)</source>
        <translation>试验 %1，%2：%3（%4）</translation>
    </message>
    <message>
        <source>Trial %1, %2: %3 (%4, reused)</source>
        <translation>试验 %1，%2：%3（%4，复用）</translation>
    </message>
    <message>
        <source>Undecided: %1 is not reproducible, so it cannot be the bisection&apos;s baseline.</source>
        <translation>无法判定：%1 不可复现，因此不能作为二分排查的基线。</translation>
    </message>
    <message>
        <source>Undecided: a rerun of %1 with all applicable differences of %2 did not diverge.</source>
        <translation>无法判定：应用 %2 的所有可应用差异后，%1 的重跑未出现分歧。</translation>
    </message>
    <message>
        <source>Undecided: reruns of %1 fail or log no comparable metric.</source>
        <translation>无法判定：%1 的重跑失败，或未记录可比较的指标。</translation>
    </message>
    <message>
        <source>applies %1 to the trials</source>
        <translation>将 %1 应用于各次试验</translation>
    </message>
    <message>
        <source>no %1</source>
        <translation>去掉 %1</translation>
    </message>
    <message>
        <source>the baseline with %1</source>
        <translation>基线加上 %1</translation>
    </message>
    <message>
        <source>unchanged rerun of the baseline</source>
        <translation>重复基线</translation>
    </message>
</context>
<context>
    <name>Causes</name>
    <message>
        <source>%1 accumulates gradients over %2 micro-batches: the loss must be divided by that count exactly once.</source>
        <translation>%1 在 %2 个微批次上累积梯度：损失必须恰好除以该数一次。</translation>
    </message>
    <message>
        <source>%1 and %2 are evaluated on different input values at step %3.</source>
        <translation>在第 %3 步，%1 和 %2 评估时使用的输入值不同。</translation>
    </message>
    <message>
        <source>%1 and %2 are evaluated with different buffers.</source>
        <translation>%1 和 %2 评估时使用的缓冲区不同。</translation>
    </message>
    <message>
        <source>%1 and %2 are evaluated with different weights.</source>
        <translation>%1 和 %2 评估时使用的权重不同。</translation>
    </message>
    <message>
        <source>%1 and %2 have the same weights, but sample different dropout masks or noise from step %3.</source>
        <translation>%1 和 %2 的权重相同，但从第 %3 步起采样的 dropout 掩码或噪声不同。</translation>
    </message>
    <message>
        <source>%1 and %2 have the same weights, but their RNG states give different batches from step %3.</source>
        <translation>%1 和 %2 的权重相同，但从第 %3 步起，其 RNG 状态产生了不同的批次。</translation>
    </message>
    <message>
        <source>%1 and %2 load different samples from step %3.</source>
        <translation>%1 和 %2 从第 %3 步起加载的样本不同。</translation>
    </message>
    <message>
        <source>%1 and %2 more</source>
        <translation>%1 及另外 %2 个</translation>
    </message>
    <message>
        <source>%1 and %2 receive different input values from step %3.</source>
        <translation>%1 和 %2 从第 %3 步起收到的输入值不同。</translation>
    </message>
    <message>
        <source>%1 and %2 sample or augment their data with different random numbers from step %3.</source>
        <translation>%1 和 %2 从第 %3 步起用不同的随机数采样或增强数据。</translation>
    </message>
    <message>
        <source>%1 and %2 start from different random initial weights.</source>
        <translation>%1 和 %2 的随机初始权重不同。</translation>
    </message>
    <message>
        <source>%1 and %2 train models of different sizes.</source>
        <translation>%1 和 %2 训练的模型大小不同。</translation>
    </message>
    <message>
        <source>%1 and %2 use different floating-point precision.</source>
        <translation>%1 和 %2 使用的浮点精度不同。</translation>
    </message>
    <message>
        <source>%1 and %2 use different weight initialization.</source>
        <translation>%1 和 %2 的权重初始化方式不同。</translation>
    </message>
    <message>
        <source>%1 clips each rank&apos;s gradient shard by its local norm, not by the global norm.</source>
        <translation>%1 按各 rank 梯度分片的局部范数而非全局范数进行裁剪。</translation>
    </message>
    <message>
        <source>%1 clips gradients by value, per parameter or per micro-batch.</source>
        <translation>%1 按数值、按参数或按微批次裁剪梯度。</translation>
    </message>
    <message>
        <source>%1 clips the gradient norm to %2.</source>
        <translation>%1 将梯度范数裁剪到 %2。</translation>
    </message>
    <message>
        <source>%1 computes with stale weights from autocast&apos;s cache.</source>
        <translation>%1 使用 autocast 缓存中过期的权重进行计算。</translation>
    </message>
    <message>
        <source>%1 differs from step %2, while %3 still matches within rounding error.</source>
        <translation>%1 从第 %2 步起不同，而 %3 仍在舍入误差内一致。</translation>
    </message>
    <message>
        <source>%1 does not zero its gradients between optimizer steps.</source>
        <translation>%1 在两次优化器更新之间没有清零梯度。</translation>
    </message>
    <message>
        <source>%1 evaluates some samples twice, because its sampler pads the validation set to a multiple of %2 ranks.</source>
        <translation>%1 对部分样本评估了两次，因为其采样器把验证集填充到 %2 个 rank 的整数倍。</translation>
    </message>
    <message>
        <source>%1 evaluates with %2 in training mode.</source>
        <translation>%1 评估时，%2 处于训练模式。</translation>
    </message>
    <message>
        <source>%1 evaluates with dropout or noise still active in %2.</source>
        <translation>%1 评估时，%2 中的 dropout 或噪声仍处于启用状态。</translation>
    </message>
    <message>
        <source>%1 has %2 elements in %3 and %4 in %5.</source>
        <translation>%1 在 %3 中有 %2 个元素，在 %5 中有 %4 个。</translation>
    </message>
    <message>
        <source>%1 has %2 ranks: gradients must be averaged across them exactly once.</source>
        <translation>%1 有 %2 个 rank：梯度必须在它们之间恰好平均一次。</translation>
    </message>
    <message>
        <source>%1 in %2 is %3 times its value in %4 at every step.</source>
        <translation>在每一步，%2 中的 %1 都是 %4 中的 %3 倍。</translation>
    </message>
    <message>
        <source>%1 increases by %2 per step in %3 and by %4 in %5.</source>
        <translation>%1 在 %3 中每步增加 %2，在 %5 中每步增加 %4。</translation>
    </message>
    <message>
        <source>%1 is %2 in %3 and %4 in %5 at step %6.</source>
        <translation>第 %6 步时，%1 在 %3 中为 %2，在 %5 中为 %4。</translation>
    </message>
    <message>
        <source>%1 is %2 in %3 and %4 in %5.</source>
        <translation>%1 在 %3 中为 %2，在 %5 中为 %4。</translation>
    </message>
    <message>
        <source>%1 is NaN or infinite from step %2 on.</source>
        <translation>%1 从第 %2 步起为 NaN 或无穷大。</translation>
    </message>
    <message>
        <source>%1 is the number of samples, which suggests a sum reduction in one run and a mean in the other.</source>
        <translation>%1 是样本数，说明一个运行可能用了求和归约，另一个用了平均。</translation>
    </message>
    <message>
        <source>%1 is tied to %2 in %3, but is a separate parameter in %4.</source>
        <translation>%1 在 %3 中与 %2 绑定，但在 %4 中是独立的参数。</translation>
    </message>
    <message>
        <source>%1 modifies its input in place only in %2.</source>
        <translation>%1 仅在 %2 中原地修改其输入。</translation>
    </message>
    <message>
        <source>%1 normalizes over %2 samples in %3 and %4 in %5.</source>
        <translation>%1 在 %3 中对 %2 个样本做归一化，在 %5 中对 %4 个。</translation>
    </message>
    <message>
        <source>%1 produces NaN or infinity at step %2.</source>
        <translation>%1 在第 %2 步产生 NaN 或无穷大。</translation>
    </message>
    <message>
        <source>%1 replaces %2 between the optimizer step and the evaluation.</source>
        <translation>%1 在优化器更新与评估之间替换了 %2。</translation>
    </message>
    <message>
        <source>%1 starts at %2 and plateaus at %3 through step %4.</source>
        <translation>%1 从 %2 开始，直到第 %4 步一直停滞在 %3。</translation>
    </message>
    <message>
        <source>%1 trains with %2 in eval mode.</source>
        <translation>%1 训练时 %2 处于 eval 模式。</translation>
    </message>
    <message>
        <source>%1 updates %2 even in steps where it has no gradient.</source>
        <translation>即使 %2 在某些步没有梯度，%1 仍会更新它。</translation>
    </message>
    <message>
        <source>%1 uses the same sample order in every epoch.</source>
        <translation>%1 在每个 epoch 中使用相同的样本顺序。</translation>
    </message>
    <message>
        <source>%1 weights the %2 shards of a batch differently from %3.</source>
        <translation>%1 对一个批次的 %2 个分片的加权与 %3 不同。</translation>
    </message>
    <message>
        <source>%1 zeroes its gradients between micro-batches.</source>
        <translation>%1 在微批次之间清零了梯度。</translation>
    </message>
    <message>
        <source>%1: ranks × micro-batches × samples = %2 × %3 × %4.</source>
        <translation>%1：rank 数 × 微批次数 × 样本数 = %2 × %3 × %4。</translation>
    </message>
    <message>
        <source>%2: %1 differs only in whitespace or in masked secrets.</source>
        <translation>%2：%1 只在空白字符或已遮蔽的机密上不同。</translation>
    </message>
    <message>
        <source>%2: %1 differs, but its source text is not in this workspace.</source>
        <translation>%2：%1 不同，但其源代码不在此工作区中。</translation>
    </message>
    <message>
        <source>%2: %1 differs.</source>
        <translation>%2：%1 不同。</translation>
    </message>
    <message>
        <source>%2: %1 has the same source in both runs.</source>
        <translation>%2：%1 在两个运行中的源代码相同。</translation>
    </message>
    <message>
        <source>%2: %1 is recorded only in %3.</source>
        <translation>%2：%1 只在 %3 中有记录。</translation>
    </message>
    <message>
        <source>A DataLoader&apos;s batch_size is per rank and per micro-batch. Divide the global batch size by the world size and the gradient accumulation steps.</source>
        <translation>DataLoader 的 batch_size 针对每个 rank 的每个微批次。请将全局批次大小除以 world size 和梯度累积步数。</translation>
    </message>
    <message>
        <source>A mean of per-shard means is biased when shards have unequal token or sample counts. Sum the loss of each shard and divide by the count of the global batch.</source>
        <translation>当各分片的 token 数或样本数不等时，对各分片均值再取平均会有偏差。请对每个分片的损失求和，再除以全局批次的总数。</translation>
    </message>
    <message>
        <source>A uniform prediction has cross-entropy ln %1 = %2.</source>
        <translation>均匀预测的交叉熵为 ln %1 = %2。</translation>
    </message>
    <message>
        <source>After aligning the steps, all %1 shared values of %2 match, up to step %3.</source>
        <translation>对齐步数后，%2 的全部 %1 个共有值直到第 %3 步都一致。</translation>
    </message>
    <message>
        <source>After aligning the steps, the first %1 values of %2 match, up to step %3.</source>
        <translation>对齐步数后，%2 的前 %1 个值直到第 %3 步都一致。</translation>
    </message>
    <message>
        <source>After building the model, seed each rank with seed + rank.</source>
        <translation>构建模型后，请用 seed + rank 为每个 rank 设置种子。</translation>
    </message>
    <message>
        <source>After step %1, with the same weights, %2 evaluates %3 samples and %4 evaluates %5.</source>
        <translation>第 %1 步之后，在权重相同的情况下，%2 评估了 %3 个样本，而 %4 评估了 %5 个。</translation>
    </message>
    <message>
        <source>After the optimizer step of step %1, %2 is modified differently.</source>
        <translation>在第 %1 步的优化器更新之后，%2 被以不同方式修改。</translation>
    </message>
    <message>
        <source>At step %1 DDP waits for their gradients, so it never all-reduces the other gradients.</source>
        <translation>在第 %1 步，DDP 一直等待这些参数的梯度，因此不会对其他梯度做 all-reduce。</translation>
    </message>
    <message>
        <source>At step %1 its gradient is zero in %2, so momentum and weight decay still apply, and None in %3, so the optimizer skips it.</source>
        <translation>在第 %1 步，其梯度在 %2 中为零，因此动量和权重衰减仍然生效；在 %3 中为 None，因此优化器会跳过它。</translation>
    </message>
    <message>
        <source>At step %1 the backward pass produces gradients, but all are zero or None by the optimizer step.</source>
        <translation>在第 %1 步，反向传播产生了梯度，但到优化器更新时它们全部为零或 None。</translation>
    </message>
    <message>
        <source>At step %1 the backward passes match, but the optimizer receives gradient norm %2 in %3 and %4 in %5.</source>
        <translation>在第 %1 步，反向传播一致，但优化器收到的梯度范数在 %3 中为 %2，在 %5 中为 %4。</translation>
    </message>
    <message>
        <source>At step %1 the backward passes match, so the factor is applied after backward().</source>
        <translation>在第 %1 步，反向传播一致，因此该系数是在 backward() 之后施加的。</translation>
    </message>
    <message>
        <source>At step %1 the gradients match across ranks, but these parameters do not: %2.</source>
        <translation>在第 %1 步，各 rank 的梯度一致，但以下参数不一致：%2。</translation>
    </message>
    <message>
        <source>At step %1 the gradients match, but the optimizer state differs.</source>
        <translation>在第 %1 步，梯度一致，但优化器状态不同。</translation>
    </message>
    <message>
        <source>At step %1 the gradients match, but the optimizers compute different updates.</source>
        <translation>在第 %1 步，梯度一致，但优化器计算出的更新不同。</translation>
    </message>
    <message>
        <source>At step %1 the gradients match, but the weights have different dtypes.</source>
        <translation>在第 %1 步，梯度一致，但权重的数据类型不同。</translation>
    </message>
    <message>
        <source>At step %1 the gradients of its ranks and micro-batches have relative weights %2.</source>
        <translation>在第 %1 步，其各 rank 和微批次的梯度的相对权重为 %2。</translation>
    </message>
    <message>
        <source>At step %1 the metric is %2 in %3 and %4 in %5, a ratio of %6.</source>
        <translation>在第 %1 步，该指标在 %3 中为 %2，在 %5 中为 %4，比值为 %6。</translation>
    </message>
    <message>
        <source>At step %1 the model outputs match, and the gradient of every parameter is scaled by this factor.</source>
        <translation>在第 %1 步，模型输出一致，而每个参数的梯度都按该系数缩放。</translation>
    </message>
    <message>
        <source>At step %1 the optimizer receives gradient norm %2 in %3 and %4 in %5.</source>
        <translation>在第 %1 步，优化器收到的梯度范数在 %3 中为 %2，在 %5 中为 %4。</translation>
    </message>
    <message>
        <source>At step %1 the optimizer receives the gradient of only the last of %2 backward passes.</source>
        <translation>在第 %1 步，优化器只收到 %2 次反向传播中最后一次的梯度。</translation>
    </message>
    <message>
        <source>At step %1 the optimizer receives the new gradient plus a stale one for %2.</source>
        <translation>在第 %1 步，优化器收到的 %2 的梯度是新梯度加上残留的旧梯度。</translation>
    </message>
    <message>
        <source>At step %1 the ranks apply different gradients to %2.</source>
        <translation>在第 %1 步，各 rank 对 %2 应用了不同的梯度。</translation>
    </message>
    <message>
        <source>At step %1 the recomputed output has relative error %2 against the forward pass, so the gradients belong to another function than the loss.</source>
        <translation>在第 %1 步，重计算的输出相对于前向传播的相对误差为 %2，因此梯度与损失不属于同一个函数。</translation>
    </message>
    <message>
        <source>At step %1 the training flag differs for %2.</source>
        <translation>第 %1 步时，%2 的 training 标志不同。</translation>
    </message>
    <message>
        <source>At step %1 these parameters receive a gradient in both runs, but are updated only in %2.</source>
        <translation>在第 %1 步，这些参数在两个运行中都收到梯度，但只在 %2 中被更新。</translation>
    </message>
    <message>
        <source>At step %1, %2 has a different shape in the two runs.</source>
        <translation>在第 %1 步，%2在两个运行中的形状不同。</translation>
    </message>
    <message>
        <source>At step %1, %2 has relative error %3.</source>
        <translation>在第 %1 步，%2的相对误差为 %3。</translation>
    </message>
    <message>
        <source>At step %1, %2 has relative error %3; its inputs have %4.</source>
        <translation>在第 %1 步，%2的相对误差为 %3；其输入的相对误差为 %4。</translation>
    </message>
    <message>
        <source>At step %1, %2 has relative error %3; the compared tensors before it match.</source>
        <translation>在第 %1 步，%2的相对误差为 %3；此前已比较的张量一致。</translation>
    </message>
    <message>
        <source>At step %1, %2 is %3 in %4 and %5 in %6.</source>
        <translation>第 %1 步时，%2 在 %4 中为 %3，在 %6 中为 %5。</translation>
    </message>
    <message>
        <source>At step %1, %2 is %3 times as large in %4 as in %5.</source>
        <translation>第 %1 步时，%2在 %4 中是 %5 中的 %3 倍。</translation>
    </message>
    <message>
        <source>At step %1, %2 is zero only in %3.</source>
        <translation>在第 %1 步，%2仅在 %3 中为零。</translation>
    </message>
    <message>
        <source>At step %1, the optimizer state of %2 is loaded, cleared or recreated in only one run.</source>
        <translation>在第 %1 步，%2 的优化器状态只在一个运行中被加载、清空或重建。</translation>
    </message>
    <message>
        <source>At step %2, %1 has the learning rate that %3 reaches at step %4: its scheduler advances faster.</source>
        <translation>%1 在第 %2 步的学习率，%3 到第 %4 步才达到：其调度器推进得更快。</translation>
    </message>
    <message>
        <source>At the resume step, %1 jumps from %2 to %3.</source>
        <translation>在该步，%1 从 %2 跳到 %3。</translation>
    </message>
    <message>
        <source>BatchNorm computes its statistics over different shards of the batch.</source>
        <translation>BatchNorm 在批次的不同分片上计算统计量。</translation>
    </message>
    <message>
        <source>BatchNorm statistics are per micro-batch. Use the same micro-batch size, or switch to GroupNorm or LayerNorm.</source>
        <translation>BatchNorm 的统计量按微批次计算。请使用相同的微批次大小，或改用 GroupNorm 或 LayerNorm。</translation>
    </message>
    <message>
        <source>Before step 0, %1 of %2 parameters differ: %3.</source>
        <translation>第 0 步之前，%2 个参数中有 %1 个不同：%3。</translation>
    </message>
    <message>
        <source>Before the update of step %1, the optimizer state %2 of %3 has relative error %4.</source>
        <translation>在第 %1 步更新之前，%3 的优化器状态 %2 的相对误差为 %4。</translation>
    </message>
    <message>
        <source>Call model.eval() before each evaluation, and model.train() after it and after loading a pretrained model.</source>
        <translation>每次评估前调用 model.eval()；评估之后以及加载预训练模型之后调用 model.train()。</translation>
    </message>
    <message>
        <source>Call sampler.set_epoch(epoch) before each epoch, and do not reseed the generator.</source>
        <translation>请在每个 epoch 之前调用 sampler.set_epoch(epoch)，并且不要重新设置生成器的种子。</translation>
    </message>
    <message>
        <source>Call the DDP wrapper instead of its .module, run the last micro-batch outside no_sync(), and do not add parameters after wrapping.</source>
        <translation>请调用 DDP 包装器而不是其 .module，在 no_sync() 之外运行最后一个微批次，并且不要在包装后添加参数。</translation>
    </message>
    <message>
        <source>Call zero_grad() before backward(), and step() after it.</source>
        <translation>在 backward() 之前调用 zero_grad()，之后调用 step()。</translation>
    </message>
    <message>
        <source>Call zero_grad() on each optimizer before the backward pass that computes its gradients.</source>
        <translation>请在计算各优化器梯度的反向传播之前调用该优化器的 zero_grad()。</translation>
    </message>
    <message>
        <source>Check between the last layer and the loss for a custom backward, a multiplication by 0 or a saturated activation.</source>
        <translation>请检查最后一层与损失之间是否有自定义 backward、乘以 0 或饱和的激活函数。</translation>
    </message>
    <message>
        <source>Check for a custom backward, a gradient hook, a detach() or a write through .data, and test the module with torch.autograd.gradcheck.</source>
        <translation>请检查是否有自定义 backward、梯度钩子、detach() 或通过 .data 的写入，并用 torch.autograd.gradcheck 测试该模块。</translation>
    </message>
    <message>
        <source>Check for a detached or overwritten tensor, frozen parameters, dead ReLUs or a learning rate of 0. Trace the run with rundiff record to find the module.</source>
        <translation>请检查是否有被 detach 或被覆盖的张量、冻结的参数、死亡 ReLU，或学习率为 0。用 rundiff record 追踪该运行可以找到具体模块。</translation>
    </message>
    <message>
        <source>Check for a layer that forward() skips, a detach(), no_grad() or requires_grad=False. Freeze or remove parameters that should not be trained.</source>
        <translation>请检查是否有被 forward() 跳过的层、detach()、no_grad() 或 requires_grad=False。不需要训练的参数请冻结或移除。</translation>
    </message>
    <message>
        <source>Check for manual weight decay, clamping, EMA or a checkpoint load outside optimizer.step().</source>
        <translation>请检查 optimizer.step() 之外是否有手动权重衰减、截断、EMA 或加载检查点。</translation>
    </message>
    <message>
        <source>Check that operation for a division by zero, a log or sqrt of zero, or a fully masked attention row. If the values grew beforehand, lower the learning rate or clip gradients.</source>
        <translation>请检查该操作是否存在除以零、对零取 log 或 sqrt，或被完全掩蔽的注意力行。如果数值此前已在增大，请降低学习率或裁剪梯度。</translation>
    </message>
    <message>
        <source>Check whether the optimizer is recreated or reloaded, and keep its state and the weights that it updates in the same dtype in both runs.</source>
        <translation>请检查优化器是否被重建或重新加载，并让其状态及所更新的权重在两个运行中使用相同的数据类型。</translation>
    </message>
    <message>
        <source>Checkpoint and restore the model, optimizer, learning rate scheduler, GradScaler, RNG state and data loader position.</source>
        <translation>请在检查点中保存并还原模型、优化器、学习率调度器、GradScaler、RNG 状态和数据加载器的位置。</translation>
    </message>
    <message>
        <source>Clip by the global norm in both runs: with FSDP1 call the model&apos;s clip_grad_norm_(), and with DTensors pass them without to_local().</source>
        <translation>请在两个运行中都按全局范数裁剪：使用 FSDP1 时调用模型的 clip_grad_norm_()，使用 DTensor 时不要先调用 to_local()。</translation>
    </message>
    <message>
        <source>Compare how gradients are all-reduced, divided or unscaled before the optimizer step.</source>
        <translation>请比较优化器更新之前梯度的 all-reduce、除法和反缩放方式。</translation>
    </message>
    <message>
        <source>Compare how the buffer is computed, cast and loaded. A non-persistent buffer is in no checkpoint, and to_empty() leaves it uninitialized.</source>
        <translation>请比较该缓冲区的计算、类型转换和加载方式。非持久缓冲区不在任何检查点中，to_empty() 也不会初始化它。</translation>
    </message>
    <message>
        <source>Compare how the calling code computes %1.</source>
        <translation>请比较调用方代码如何计算 %1。</translation>
    </message>
    <message>
        <source>Compare how the labels are shifted, masked and padded before the loss.</source>
        <translation>请比较标签在计算损失之前如何被移位、掩码和填充。</translation>
    </message>
    <message>
        <source>Compare how the metric is computed and how it is reduced over samples, micro-batches and ranks.</source>
        <translation>请比较该指标的计算方式，以及它在样本、微批次和 rank 上的归约方式。</translation>
    </message>
    <message>
        <source>Compare how the metric is reduced before logging: sum or mean, rank 0 or all ranks, a running average, or division by the gradient accumulation steps.</source>
        <translation>请比较该指标在记录前的归约方式：求和还是取平均、rank 0 还是所有 rank、滑动平均，或是否除以梯度累积步数。</translation>
    </message>
    <message>
        <source>Compare how these parameters are initialized, or which checkpoint they are loaded from.</source>
        <translation>请比较这些参数的初始化方式，或它们加载自哪个检查点。</translation>
    </message>
    <message>
        <source>Compare the base learning rate, the schedule length and how often scheduler.step() is called.</source>
        <translation>请比较基础学习率、调度长度以及 scheduler.step() 的调用频率。</translation>
    </message>
    <message>
        <source>Compare the code that swaps in averaged (EMA) or loaded weights for the evaluation, and how that average is updated.</source>
        <translation>请比较为评估换入平均（EMA）权重或加载权重的代码，以及该平均值的更新方式。</translation>
    </message>
    <message>
        <source>Compare the loss function, its arguments and the terms that are added to it.</source>
        <translation>比较损失函数、其参数以及加到其上的各项。</translation>
    </message>
    <message>
        <source>Compare the loss reduction (sum or mean) and any factor that scales the loss.</source>
        <translation>请比较损失的归约方式（求和或平均）以及缩放损失的各个系数。</translation>
    </message>
    <message>
        <source>Compare the model configurations. If the models differ intentionally, compare several seeds of each.</source>
        <translation>请比较模型配置。如果模型是有意不同的，请各用多个种子进行比较。</translation>
    </message>
    <message>
        <source>Compare the module&apos;s code, its constructor arguments and the version of its package.</source>
        <translation>请比较该模块的代码、构造参数及其软件包的版本。</translation>
    </message>
    <message>
        <source>Compare the optimizer classes and parameter groups, and check for optimizer state that is lost when an optimizer is recreated or reloaded.</source>
        <translation>请比较优化器的类和参数组，并检查重建或重新加载优化器时是否丢失了优化器状态。</translation>
    </message>
    <message>
        <source>Compare the preprocessing, the augmentation and its seeds, and the labels.</source>
        <translation>比较预处理、数据增强及其种子，以及标签。</translation>
    </message>
    <message>
        <source>Compare the samplers, their seeds and the datasets.</source>
        <translation>请比较采样器、其种子以及数据集。</translation>
    </message>
    <message>
        <source>Create the optimizer after the model is complete, and pass it all of model.parameters().</source>
        <translation>请在模型构建完成后再创建优化器，并传入全部 model.parameters()。</translation>
    </message>
    <message>
        <source>DDP skips the all-reduce while it waits for gradients of unused parameters. Set find_unused_parameters=True.</source>
        <translation>DDP 在等待未使用参数的梯度时会跳过 all-reduce。请设置 find_unused_parameters=True。</translation>
    </message>
    <message>
        <source>Detected in %1 of %2 run pairs.</source>
        <translation>在 %2 对运行中的 %1 对里检测到。</translation>
    </message>
    <message>
        <source>Disable dropout and noise in both runs to compare them numerically.</source>
        <translation>请在两个运行中关闭 dropout 和噪声，以便进行数值比较。</translation>
    </message>
    <message>
        <source>Enable shuffling in the DataLoader or its sampler.</source>
        <translation>请在 DataLoader 或其采样器中启用 shuffle。</translation>
    </message>
    <message>
        <source>Enter torch.autocast once per forward pass, pass cache_enabled=False, or call torch.clear_autocast_cache() after optimizer.step().</source>
        <translation>请在每次前向传播时进入 torch.autocast，或传入 cache_enabled=False，或在 optimizer.step() 之后调用 torch.clear_autocast_cache()。</translation>
    </message>
    <message>
        <source>Evaluate on one rank, or drop the padding samples before averaging.</source>
        <translation>请在单个 rank 上评估，或在取平均前去掉填充样本。</translation>
    </message>
    <message>
        <source>From step %1 its batches repeat those from step 0.</source>
        <translation>从第 %1 步起，其批次重复了从第 0 步开始的批次。</translation>
    </message>
    <message>
        <source>From step %1 on, the backward pass produces only zero gradients.</source>
        <translation>从第 %1 步起，反向传播产生的梯度全部为零。</translation>
    </message>
    <message>
        <source>From step %1, %2 is %3 in %4 and %5 in %6.</source>
        <translation>从第 %1 步起，%2 在 %4 中为 %3，在 %6 中为 %5。</translation>
    </message>
    <message>
        <source>From step %1, these parameters are tied in only one run: %2.</source>
        <translation>从第 %1 步起，以下参数只在一个运行中绑定：%2。</translation>
    </message>
    <message>
        <source>Further differing attributes and arguments at step %1: %2.</source>
        <translation>第 %1 步其他不同的属性和实参：%2。</translation>
    </message>
    <message>
        <source>Give %1 the same value in both runs. Check the constructor&apos;s arguments and defaults, the configuration, and code that assigns it later.</source>
        <translation>请让 %1 在两个运行中取相同的值。检查构造函数的实参和默认值、配置，以及之后为其赋值的代码。</translation>
    </message>
    <message>
        <source>Give every rank the same learning rate, schedule and optimizer state.</source>
        <translation>让每个 rank 的学习率、调度策略和优化器状态都相同。</translation>
    </message>
    <message>
        <source>In %1 one autocast context spans an optimizer step, so it reuses the casts of earlier weights.</source>
        <translation>在 %1 中，一个 autocast 上下文跨越了优化器更新，因此会复用先前权重的转换结果。</translation>
    </message>
    <message>
        <source>In %1 the gradient all-reduce adds relative error %2, consistent with 16-bit compression.</source>
        <translation>在 %1 中，梯度的 all-reduce 引入了 %2 的相对误差，与 16 位压缩相符。</translation>
    </message>
    <message>
        <source>In %1 the loss decreases to %2.</source>
        <translation>在 %1 中，损失降至 %2。</translation>
    </message>
    <message>
        <source>In %1 these parameters receive a gradient at step %2.</source>
        <translation>在 %1 中，这些参数在第 %2 步收到了梯度。</translation>
    </message>
    <message>
        <source>In %1, %2 overwrites in place a tensor that %3 still reads.</source>
        <translation>在 %1 中，%2 原地覆盖了 %3 仍要读取的张量。</translation>
    </message>
    <message>
        <source>In %1, activation checkpointing recomputes a different output of %2.</source>
        <translation>在 %1 中，激活检查点重计算出的%2的输出不同。</translation>
    </message>
    <message>
        <source>In %1, autocast is %2 in %3 and %4 in %5.</source>
        <translation>在%1中，autocast 在 %3 中为 %2，在 %5 中为 %4。</translation>
    </message>
    <message>
        <source>Its gradient norm never exceeds the clipping threshold, while %1 has a gradient norm of %2 at step %3.</source>
        <translation>其梯度范数从未超过该值，而 %1 在第 %3 步应用的范数为 %2。</translation>
    </message>
    <message>
        <source>Log both runs against optimizer steps, not batches, per-optimizer calls or samples. Check any step limit or schedule that reads this counter.</source>
        <translation>请让两个运行都按优化器步数记录，而不是按批次、各优化器的调用次数或样本数。并检查读取该计数器的步数上限和调度。</translation>
    </message>
    <message>
        <source>Look for code that consumes random numbers in only one run: a sanity check, an evaluation, an extra DataLoader iteration or a second model. Wrap it in torch.random.fork_rng(), or give the DataLoader its own generator.</source>
        <translation>请查找只在一个运行中消耗随机数的代码：sanity check、评估、额外的 DataLoader 迭代或第二个模型。将其放入 torch.random.fork_rng()，或给 DataLoader 单独的生成器。</translation>
    </message>
    <message>
        <source>Neither run sets a seed.</source>
        <translation>两个运行都没有设置种子。</translation>
    </message>
    <message>
        <source>No gradient reaches %1 in %2.</source>
        <translation>在 %2 中，没有梯度到达 %1。</translation>
    </message>
    <message>
        <source>No optimizer of %1 updates %2.</source>
        <translation>%1 中没有优化器更新 %2。</translation>
    </message>
    <message>
        <source>No setting exposes this region. Change the script to call it without compilation, scripting or graph capture, and record both runs again.</source>
        <translation>没有设置能展开此区域。请修改脚本，使其不经编译、脚本化或图捕获而调用该区域，然后重新记录两个运行。</translation>
    </message>
    <message>
        <source>Not compared: %1 has no record of the attributes, arguments and source code of %2.</source>
        <translation>未比较：%1 没有记录%2的属性、实参和源代码。</translation>
    </message>
    <message>
        <source>Not compared: %1 has weights or other tensors that are not traced.</source>
        <translation>未比较：%1 有未被追踪的权重或其他张量。</translation>
    </message>
    <message>
        <source>Not compared: only %1 records these tensor arguments of %2: %3.</source>
        <translation>未比较：只有 %1 记录了%2的以下张量实参：%3。</translation>
    </message>
    <message>
        <source>Not compared: the tensors inside %1, which is compiled, scripted or captured. Any of its submodules may cause the error.</source>
        <translation>未比较：%1内部的张量，该模块经过编译、脚本化或图捕获。其任一子模块都可能引入误差。</translation>
    </message>
    <message>
        <source>Not compared: the weights that this evaluation uses.</source>
        <translation>未比较：此次评估所用的权重。</translation>
    </message>
    <message>
        <source>Only %1 consumes random numbers in that module.</source>
        <translation>只有 %1 在该模块中消耗随机数。</translation>
    </message>
    <message>
        <source>Only %1 has these parameters: %2.</source>
        <translation>只有 %1 有以下参数：%2。</translation>
    </message>
    <message>
        <source>Only %5 passes the argument %1 to %2.</source>
        <translation>只有 %5 向%2传入实参 %1。</translation>
    </message>
    <message>
        <source>Padding samples added by the sampler: %1.</source>
        <translation>采样器添加的填充样本数：%1。</translation>
    </message>
    <message>
        <source>Pass the same %1 in both runs. Compare the calling code, and the collate function if the argument comes from the batch.</source>
        <translation>请在两个运行中传入相同的 %1。比较调用方代码；如果该实参来自批次，还请比较 collate 函数。</translation>
    </message>
    <message>
        <source>Pass the same set_to_none to zero_grad() in both runs. Its default changed in PyTorch 2.0.</source>
        <translation>请在两个运行中向 zero_grad() 传入相同的 set_to_none。其默认值在 PyTorch 2.0 中已更改。</translation>
    </message>
    <message>
        <source>Pass training=self.training to F.dropout, set attention&apos;s dropout_p to 0 in eval mode, and do not construct modules inside forward().</source>
        <translation>请向 F.dropout 传入 training=self.training，在 eval 模式下把注意力的 dropout_p 设为 0，并且不要在 forward() 中创建模块。</translation>
    </message>
    <message>
        <source>Rerun %1 with a lower learning rate, gradient clipping or fp32 precision.</source>
        <translation>请用更低的学习率、梯度裁剪或 fp32 精度重跑 %1。</translation>
    </message>
    <message>
        <source>Rerun %1 with the learning rate and schedule of %2.</source>
        <translation>请用 %2 的学习率和学习率调度重跑 %1。</translation>
    </message>
    <message>
        <source>Rerun with a full trace of the divergent step, and compare again.</source>
        <translation>请对出现分歧的步进行完整追踪并重跑，然后再次比较。</translation>
    </message>
    <message>
        <source>Rerun with the region&apos;s submodules traced, and compare again. If only compile=false or compile=aot_eager removes the divergence, the compiler causes it.</source>
        <translation>请在追踪该区域子模块的情况下重跑并再次比较。如果只有 compile=false 或 compile=aot_eager 能消除分歧，则原因在编译器。</translation>
    </message>
    <message>
        <source>Restore everything that the checkpointed code reads before it is recomputed: the RNG state (preserve_rng_state=True), custom generators, counters, caches and the train/eval mode.</source>
        <translation>请在重计算之前还原检查点内代码读取的所有状态：RNG 状态（preserve_rng_state=True）、自定义生成器、计数器、缓存以及训练/评估模式。</translation>
    </message>
    <message>
        <source>Run both at the same precision to check for other differences. To measure the effect of the precision, compare several seeds of each.</source>
        <translation>请以相同精度运行两者，以检查是否还有其他差异。要衡量精度的影响，请各比较多个种子。</translation>
    </message>
    <message>
        <source>Seed every RNG, including those of DataLoader workers, and call torch.use_deterministic_algorithms(True). Then run twice and compare.</source>
        <translation>请为每个随机数生成器（包括 DataLoader worker 中的）设置种子，并调用 torch.use_deterministic_algorithms(True)，然后运行两次并比较。</translation>
    </message>
    <message>
        <source>Set find_unused_parameters=True, or freeze or remove these parameters.</source>
        <translation>请设置 find_unused_parameters=True，或冻结、移除这些参数。</translation>
    </message>
    <message>
        <source>Set inplace=False on the module, or pass it a clone of the tensor.</source>
        <translation>请为该模块设置 inplace=False，或传入张量的副本。</translation>
    </message>
    <message>
        <source>Set same_batches=true to give both runs the same sample order.</source>
        <translation>设置 same_batches=true 可让两个运行使用相同的样本顺序。</translation>
    </message>
    <message>
        <source>Suspected (the step has only per-phase summaries): %1</source>
        <translation>疑似（该步只有各阶段的汇总数据）：%1</translation>
    </message>
    <message>
        <source>Suspected: %1</source>
        <translation>疑似：%1</translation>
    </message>
    <message>
        <source>Suspected: %1 did not restore all training state when it resumed at step %2.</source>
        <translation>疑似：%1 在第 %2 步恢复训练时没有还原全部训练状态。</translation>
    </message>
    <message>
        <source>Suspected: %1 is logged differently, but the training is equivalent.</source>
        <translation>疑似：%1 的记录方式不同，但训练是等价的。</translation>
    </message>
    <message>
        <source>Suspected: %1 is not learning. Its loss stays at %2.</source>
        <translation>疑似：%1 没有在学习，损失停留在 %2。</translation>
    </message>
    <message>
        <source>Suspected: %1 is not learning. Its loss stays at ln %2, the chance level for %2 classes.</source>
        <translation>疑似：%1 没有在学习。其损失停留在 ln %2，即 %2 个类别的随机水平。</translation>
    </message>
    <message>
        <source>Suspected: the global batch size of %1 is %2 times that of %3.</source>
        <translation>疑似：%1 的全局批次大小是 %3 的 %2 倍。</translation>
    </message>
    <message>
        <source>Suspected: the learning rate differs from step %1.</source>
        <translation>疑似：学习率从第 %1 步起不同。</translation>
    </message>
    <message>
        <source>Suspected: the runs are configured with different learning rates.</source>
        <translation>疑似：两个运行配置的学习率不同。</translation>
    </message>
    <message>
        <source>TF32 is enabled only in %1.</source>
        <translation>只有 %1 启用了 TF32。</translation>
    </message>
    <message>
        <source>The %1 ranks of %2 are out of sync from step %3.</source>
        <translation>%2 的 %1 个 rank 从第 %3 步起不同步。</translation>
    </message>
    <message>
        <source>The RNG state is identical across ranks in %1 of %2 steps.</source>
        <translation>在 %2 步中，有 %1 步各 rank 的 RNG 状态相同。</translation>
    </message>
    <message>
        <source>The RNG states differ at the start of step %1.</source>
        <translation>第 %1 步开始时 RNG 状态不同。</translation>
    </message>
    <message>
        <source>The RNG states match at the start of step %1, but the sampled values differ within it.</source>
        <translation>第 %1 步开始时 RNG 状态一致，但该步中采样的值不同。</translation>
    </message>
    <message>
        <source>The argument %1 of %2 also differs: %3 → %4.</source>
        <translation>%2的实参 %1 也不同：%3 → %4。</translation>
    </message>
    <message>
        <source>The argument %1 of %2 differs: %3 → %4.</source>
        <translation>%2的实参 %1 不同：%3 → %4。</translation>
    </message>
    <message>
        <source>The argument %1 of %2 has different values, computed in %3.</source>
        <translation>%2的实参 %1 的值不同，该值在%3中计算。</translation>
    </message>
    <message>
        <source>The attribute %1 of %2 also differs: %3 → %4.</source>
        <translation>%2的属性 %1 也不同：%3 → %4。</translation>
    </message>
    <message>
        <source>The attribute %1 of %2 differs: %3 → %4.</source>
        <translation>%2的属性 %1 不同：%3 → %4。</translation>
    </message>
    <message>
        <source>The batches are bitwise identical across ranks in %1 of %2 steps.</source>
        <translation>在 %2 步中，有 %1 步各 rank 的批次逐位相同。</translation>
    </message>
    <message>
        <source>The buffer %1 differs before step 0.</source>
        <translation>缓冲区 %1 在第 0 步之前就不同。</translation>
    </message>
    <message>
        <source>The class of %1 is %2 in %3 and %4 in %5.</source>
        <translation>%1的类在 %3 中为 %2，在 %5 中为 %4。</translation>
    </message>
    <message>
        <source>The curves diverge early in training. The actual learning rate is not logged by both runs.</source>
        <translation>曲线在训练早期即出现分歧。并非两个运行都记录了实际学习率。</translation>
    </message>
    <message>
        <source>The dtype of %1 is %2 in %3 and %4 in %5.</source>
        <translation>%1 的 dtype 在 %3 中为 %2，在 %5 中为 %4。</translation>
    </message>
    <message>
        <source>The factor is a power of two, which suggests a loss scale that was not removed.</source>
        <translation>该系数是 2 的幂，说明可能有损失缩放未被还原。</translation>
    </message>
    <message>
        <source>The first non-finite tensor is %1.</source>
        <translation>第一个非有限值张量是%1。</translation>
    </message>
    <message>
        <source>The first tensor that depends on the RNG is %1.</source>
        <translation>第一个依赖 RNG 的张量是%1。</translation>
    </message>
    <message>
        <source>The forward pass differs during evaluation, in %1.</source>
        <translation>评估时 %1 的前向传播不同。</translation>
    </message>
    <message>
        <source>The forward pass differs in %1.</source>
        <translation>%1 的前向传播不同。</translation>
    </message>
    <message>
        <source>The forward pass differs.</source>
        <translation>前向传播不同。</translation>
    </message>
    <message>
        <source>The forward pass matches, but the backward pass differs.</source>
        <translation>前向传播一致，但反向传播不同。</translation>
    </message>
    <message>
        <source>The forward pass matches, but the backward pass of %1 differs.</source>
        <translation>前向传播一致，但 %1 的反向传播不同。</translation>
    </message>
    <message>
        <source>The global batch size is %1 in %2 and %3 in %4.</source>
        <translation>全局批次大小在 %2 中为 %1，在 %4 中为 %3。</translation>
    </message>
    <message>
        <source>The gradient values are about %1, which underflows in float16 without loss scaling.</source>
        <translation>梯度值约为 %1，在没有损失缩放时会在 float16 中下溢。</translation>
    </message>
    <message>
        <source>The gradients of %1 are %2 times those of %3.</source>
        <translation>%1 的梯度是 %3 的 %2 倍。</translation>
    </message>
    <message>
        <source>The gradients of %4 in %1 are %2 times those in %3.</source>
        <translation>%1 中 %4 的梯度是 %3 中的 %2 倍。</translation>
    </message>
    <message>
        <source>The learning rate differs from step %1.</source>
        <translation>学习率从第 %1 步起不同。</translation>
    </message>
    <message>
        <source>The log has a pause of %1 s before step %2; the next longest is %3 s.</source>
        <translation>日志在第 %2 步之前停顿了 %1 秒；次长的停顿为 %3 秒。</translation>
    </message>
    <message>
        <source>The log starts at step %1.</source>
        <translation>日志从第 %1 步开始。</translation>
    </message>
    <message>
        <source>The logged step counter rewinds to step %1.</source>
        <translation>记录的步数计数器回退到第 %1 步。</translation>
    </message>
    <message>
        <source>The loss is computed differently.</source>
        <translation>损失的计算方式不同。</translation>
    </message>
    <message>
        <source>The loss of %1 becomes NaN or infinite at step %2.</source>
        <translation>%1 的损失在第 %2 步变为 NaN 或无穷大。</translation>
    </message>
    <message>
        <source>The loss receives different labels.</source>
        <translation>损失函数收到的标签不同。</translation>
    </message>
    <message>
        <source>The model outputs match, but the loss has relative error %1.</source>
        <translation>模型输出一致，但损失的相对误差为 %1。</translation>
    </message>
    <message>
        <source>The module consumes random numbers.</source>
        <translation>该模块消耗随机数。</translation>
    </message>
    <message>
        <source>The module&apos;s inputs already differ by rounding error, which hides the effect of this attribute.</source>
        <translation>该模块的输入已存在舍入误差，掩盖了此属性的影响。</translation>
    </message>
    <message>
        <source>The module&apos;s recorded inputs are identical: tensors, weights, attributes, arguments and precision.</source>
        <translation>该模块已记录的输入完全相同：张量、权重、属性、实参和精度。</translation>
    </message>
    <message>
        <source>The norm in %1 stays within %2, the limit times the square root of its %3 shards.</source>
        <translation>%1 中的范数不超过 %2，即阈值乘以其分片数 %3 的平方根。</translation>
    </message>
    <message>
        <source>The norm of %1 is %2 in %3 and %4 in %5.</source>
        <translation>%1 的范数在 %3 中为 %2，在 %5 中为 %4。</translation>
    </message>
    <message>
        <source>The optimizer of %1 receives no gradients.</source>
        <translation>%1 的优化器没有收到梯度。</translation>
    </message>
    <message>
        <source>The optimizer state %1 of %2 has the dtype %3 in %4 and %5 in %6.</source>
        <translation>%2 的优化器状态 %1 的数据类型在 %4 中为 %3，在 %6 中为 %5。</translation>
    </message>
    <message>
        <source>The other run needs it too: %1</source>
        <translation>另一个运行也需要：%1</translation>
    </message>
    <message>
        <source>The ranks of %1 sample the same dropout masks or noise.</source>
        <translation>%1 的各 rank 采样了相同的 dropout 掩码或噪声。</translation>
    </message>
    <message>
        <source>The ranks of %1 train on the same batches.</source>
        <translation>%1 的各 rank 在相同的批次上训练。</translation>
    </message>
    <message>
        <source>The ranks start from different initial weights.</source>
        <translation>各 rank 的初始权重不同。</translation>
    </message>
    <message>
        <source>The recorded code, scalar attributes and arguments match. Global variables, hooks, other objects and library kernels are not recorded.</source>
        <translation>已记录的代码、标量属性和实参一致。全局变量、钩子、其他对象和库内核未被记录。</translation>
    </message>
    <message>
        <source>The recorded settings, package versions and hardware are identical.</source>
        <translation>已记录的设置、软件包版本和硬件完全相同。</translation>
    </message>
    <message>
        <source>The run diverges from %1 at the resume step.</source>
        <translation>该运行在这一步与 %1 出现分歧。</translation>
    </message>
    <message>
        <source>The runs use different rank or micro-batch counts, and each shard samples its own random numbers.</source>
        <translation>两个运行的 rank 数或微批次数不同，而每个分片各自采样随机数。</translation>
    </message>
    <message>
        <source>The same hyperparameters are assigned to different parameter groups.</source>
        <translation>相同的超参数被分配给了不同的参数组。</translation>
    </message>
    <message>
        <source>The same metric is finite at the end of %1.</source>
        <translation>同一指标在 %1 结束时是有限值。</translation>
    </message>
    <message>
        <source>The sample indices are identical.</source>
        <translation>样本索引完全相同。</translation>
    </message>
    <message>
        <source>The step counters differ: %1 logs at step %2 the value that %3 logs at step n.</source>
        <translation>步数计数器不同：%1 在第 %2 步记录的值，是 %3 在第 n 步记录的值。</translation>
    </message>
    <message>
        <source>The step has only per-phase summaries, so the first non-finite tensor is unknown.</source>
        <translation>该步只有各阶段的汇总数据，因此无法确定第一个非有限值张量。</translation>
    </message>
    <message>
        <source>The training flags match, but only %1 consumes random numbers in that module.</source>
        <translation>training 标志一致，但只有 %1 在该模块中消耗随机数。</translation>
    </message>
    <message>
        <source>The training is equivalent. Only the logged value of %1 differs.</source>
        <translation>训练是等价的，只有 %1 的记录值不同。</translation>
    </message>
    <message>
        <source>The update of %1 has relative error %2.</source>
        <translation>%1 的更新量的相对误差为 %2。</translation>
    </message>
    <message>
        <source>The weights differ across ranks after %1 of %2 steps.</source>
        <translation>在 %2 步中，有 %1 步结束后各 rank 的权重不同。</translation>
    </message>
    <message>
        <source>The weights of %1 have different layouts, so only their norms are compared.</source>
        <translation>%1的权重布局不同，因此只比较其范数。</translation>
    </message>
    <message>
        <source>These parameters are in an optimizer, but receive no gradient in any fully traced step.</source>
        <translation>这些参数在优化器中，但在所有完整追踪的步中都没有收到梯度。</translation>
    </message>
    <message>
        <source>These parameters have %1 elements in total.</source>
        <translation>这些参数共有 %1 个元素。</translation>
    </message>
    <message>
        <source>Tie the weights again after to_empty(), load_state_dict(assign=True), resizing or sharding, and before the optimizer is created.</source>
        <translation>请在 to_empty()、load_state_dict(assign=True)、调整大小或分片之后、创建优化器之前重新绑定权重。</translation>
    </message>
    <message>
        <source>To compare step by step, use the same seed in both runs and build the model before any other code consumes random numbers.</source>
        <translation>要逐步比较，请让两个运行使用相同的种子，并在其他代码消耗随机数之前构建模型。</translation>
    </message>
    <message>
        <source>Training is nondeterministic: with identical settings, %1 differs from %2 from step %3.</source>
        <translation>训练具有不确定性：设置完全相同，但 %1 从第 %3 步起与 %2 不同。</translation>
    </message>
    <message>
        <source>Use SyncBatchNorm to compute the statistics across all ranks.</source>
        <translation>请使用 SyncBatchNorm 在所有 rank 上计算统计量。</translation>
    </message>
    <message>
        <source>Use a DistributedSampler with each process&apos;s own rank, or shard the IterableDataset by rank.</source>
        <translation>请使用 DistributedSampler 并传入各进程自己的 rank，或按 rank 对 IterableDataset 分片。</translation>
    </message>
    <message>
        <source>Use the same global batch size in both runs: per-rank batch size × world size × gradient accumulation steps.</source>
        <translation>请让两个运行使用相同的全局批次大小：每个 rank 的批次大小 × world size × 梯度累积步数。</translation>
    </message>
    <message>
        <source>Use the same gradient clipping in both runs, once per optimizer step. With a GradScaler, call unscale_() first.</source>
        <translation>请在两个运行中使用相同的梯度裁剪，每次优化器更新裁剪一次。使用 GradScaler 时请先调用 unscale_()。</translation>
    </message>
    <message>
        <source>Use the same optimizer and hyperparameters in both runs.</source>
        <translation>请在两个运行中使用相同的优化器和超参数。</translation>
    </message>
    <message>
        <source>Use the same step convention in both runs: 0-based or 1-based, logged before or after the optimizer step.</source>
        <translation>请在两个运行中使用相同的步数约定：从 0 还是从 1 开始，在优化器更新之前还是之后记录。</translation>
    </message>
    <message>
        <source>With gradient accumulation, call zero_grad() once per optimizer step.</source>
        <translation>使用梯度累积时，每次优化器更新只调用一次 zero_grad()。</translation>
    </message>
    <message>
        <source>Wrap the model in DistributedDataParallel, or broadcast the weights of rank 0.</source>
        <translation>请用 DistributedDataParallel 包装模型，或广播 rank 0 的权重。</translation>
    </message>
    <message>
        <source>find_unused_parameters is %1 in %2.</source>
        <translation>%2 中 find_unused_parameters 为 %1。</translation>
    </message>
    <message>
        <source>module %1</source>
        <translation>模块 %1</translation>
    </message>
    <message>
        <source>tensor %1 of the batch</source>
        <translation>批次的第 %1 个张量</translation>
    </message>
    <message>
        <source>the code outside all modules</source>
        <translation>所有模块之外的代码</translation>
    </message>
    <message>
        <source>the gradient of %1</source>
        <translation>%1 的梯度</translation>
    </message>
    <message>
        <source>the input gradient of %1</source>
        <translation>%1 的输入梯度</translation>
    </message>
    <message>
        <source>the input of %1</source>
        <translation>%1 的输入</translation>
    </message>
    <message>
        <source>the label tensor</source>
        <translation>标签张量</translation>
    </message>
    <message>
        <source>the loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>the output gradient of %1</source>
        <translation>%1 的输出梯度</translation>
    </message>
    <message>
        <source>the output of %1</source>
        <translation>%1 的输出</translation>
    </message>
    <message>
        <source>the per-phase summary</source>
        <translation>该阶段的汇总数据</translation>
    </message>
    <message>
        <source>the root module</source>
        <translation>根模块</translation>
    </message>
    <message>
        <source>the tensor of sample indices</source>
        <translation>样本索引张量</translation>
    </message>
    <message>
        <source>… further lines of the diff: %1</source>
        <translation>… 差异的其余行数：%1</translation>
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
        <translation>分歧于%1</translation>
    </message>
    <message>
        <source>first differs at %1</source>
        <translation>首次不同于%1</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>第 %1 步</translation>
    </message>
    <message>
        <source>traced step %1</source>
        <translation>追踪的第 %1 步</translation>
    </message>
</context>
<context>
    <name>ChartExport</name>
    <message>
        <source>%1: the file extension must be .png, .svg or .pdf.</source>
        <translation>%1：文件扩展名必须是 .png、.svg 或 .pdf。</translation>
    </message>
    <message>
        <source>Cannot allocate an image of %1x%2 pixels. Reduce the size or plot fewer metrics.</source>
        <translation>无法为 %1x%2 像素的图片分配内存。请减小尺寸或减少绘制的指标。</translation>
    </message>
    <message>
        <source>PDF document (*.pdf)</source>
        <translation>PDF 文档 (*.pdf)</translation>
    </message>
    <message>
        <source>PNG image (*.png)</source>
        <translation>PNG 图片 (*.png)</translation>
    </message>
    <message>
        <source>SVG image (*.svg)</source>
        <translation>SVG 图片 (*.svg)</translation>
    </message>
    <message>
        <source>The image size %1x%2 is too small for these charts. Increase --size or plot fewer metrics.</source>
        <translation>图片尺寸 %1x%2 太小，放不下这些图表。请增大 --size 或减少绘制的指标。</translation>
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
        <translation>%1 没有指标“%2”。可用指标：%3。</translation>
    </message>
    <message>
        <source>%1 is listed twice. Pass each run only once, since each counts as one seed.</source>
        <translation>%1 出现了两次。每个运行计为一个种子，请只传入一次。</translation>
    </message>
    <message>
        <source>--map needs traced runs, but %1 has no trace. Use `rundiff record`.</source>
        <translation>--map 需要带追踪的运行，但 %1 没有追踪。请使用 `rundiff record`。</translation>
    </message>
    <message>
        <source>Invalid --map &quot;%1&quot;: expected A=B, where A is a module of the baseline and B a module of the other run.</source>
        <translation>--map“%1”无效：应为 A=B，其中 A 是基线的模块，B 是另一个运行的模块。</translation>
    </message>
    <message>
        <source>Invalid --map &quot;%1&quot;: one of its modules is already mapped.</source>
        <translation>--map“%1”无效：其中一个模块已被配对。</translation>
    </message>
    <message>
        <source>Invalid --map: %1 has no module &quot;%2&quot;. Its modules include: %3.</source>
        <translation>--map 无效：%1 没有模块“%2”。其模块包括：%3。</translation>
    </message>
    <message>
        <source>Metric &quot;%1&quot; is not logged over a common step range by all runs.</source>
        <translation>并非每个运行都在相同的步上记录了指标“%1”。</translation>
    </message>
    <message>
        <source>Nothing to compare: %1 and %2 never logged a loss or quality metric at the same step.</source>
        <translation>没有可比较的内容：%1 和 %2 从未在同一步记录损失或质量指标。</translation>
    </message>
    <message>
        <source>Nothing to compare: %1 and %2 share no loss or quality metric. %1 has: %3. %2 has: %4.</source>
        <translation>没有可比较的内容：%1 和 %2 没有共同的损失或质量指标。%1 有：%3。%2 有：%4。</translation>
    </message>
    <message>
        <source>Nothing to compare: %1 is logged by epoch, and %2 is logged by step.</source>
        <translation>没有可比较的内容：%1 按 epoch 记录，而 %2 按步记录。</translation>
    </message>
    <message>
        <source>Nothing to compare: no loss or quality metric is in every run over the same steps.</source>
        <translation>没有可比较的内容：没有哪个损失或质量指标在所有运行的相同步上都有记录。</translation>
    </message>
    <message>
        <source>Nothing to compare: there is no loss or quality metric in %1.</source>
        <translation>没有可比较的内容：%1 中没有损失或质量指标。</translation>
    </message>
    <message>
        <source>no measured values</source>
        <translation>没有测量值</translation>
    </message>
</context>
<context>
    <name>Dialogs</name>
    <message>
        <source>Choose a directory</source>
        <translation>选择目录</translation>
    </message>
    <message>
        <source>Color</source>
        <translation>颜色</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
</context>
<context>
    <name>FormDialog</name>
    <message>
        <source>Allow and Run</source>
        <translation>允许并运行</translation>
    </message>
    <message>
        <source>Command</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>Confirm Rerun</source>
        <translation>确认重跑</translation>
    </message>
    <message>
        <source>Directory</source>
        <translation>目录</translation>
    </message>
    <message>
        <source>OK</source>
        <translation>确定</translation>
    </message>
    <message>
        <source>Overwrite</source>
        <translation>覆盖</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Runs %1</source>
        <translation>将执行 %1</translation>
    </message>
    <message>
        <source>Secret required by the command; it is not stored</source>
        <translation>命令所需的密钥；不会被保存</translation>
    </message>
    <message>
        <source>Secret that was set for the baseline; optional</source>
        <translation>基线用过的密钥；可以留空</translation>
    </message>
    <message>
        <source>The rerun is likely to overwrite these files of its baseline. To keep them, cancel and change the script&apos;s output path.</source>
        <translation>重跑很可能会覆盖其基线的以下文件。若要保留它们，请取消并修改脚本的输出路径。</translation>
    </message>
    <message>
        <source>This run is not trusted. A rerun executes the following with your permissions:</source>
        <translation>该运行并非在此处创建。重跑将以您的权限执行以下内容：</translation>
    </message>
</context>
<context>
    <name>Gui</name>
    <message>
        <source>--pair must have the form A=B, not &quot;%1&quot;.</source>
        <translation>--pair 的格式必须是 A=B，而不是“%1”。</translation>
    </message>
    <message>
        <source>--phase must be one of %1, not &quot;%2&quot;.</source>
        <translation>--phase 必须是 %1 之一，而不是“%2”。</translation>
    </message>
    <message>
        <source>--size must be WIDTHxHEIGHT in pixels, each below 10000, such as 1200x800, not &quot;%1&quot;.</source>
        <translation>--size 必须是 宽x高（像素），均小于 10000，例如 1200x800，而不是“%1”。</translation>
    </message>
    <message>
        <source>--smoothing must be a number in [0, 1), not &quot;%1&quot;.</source>
        <translation>--smoothing 必须是 [0, 1) 内的数，而不是“%1”。</translation>
    </message>
    <message>
        <source>Logs to import, or with --plot the names of runs.</source>
        <translation>要导入的日志；与 --plot 同用时为运行的名称。</translation>
    </message>
    <message>
        <source>Pair the baseline&apos;s metric A with metric B of the other runs.</source>
        <translation>将基线的指标 A 与其他运行的指标 B 配对。</translation>
    </message>
    <message>
        <source>Pair the baseline&apos;s module A with module B of the other run.</source>
        <translation>将基线的模块 A 与另一个运行的模块 B 配对。</translation>
    </message>
    <message>
        <source>Plot on a logarithmic scale.</source>
        <translation>使用对数刻度绘制。</translation>
    </message>
    <message>
        <source>Plot only this metric; may be repeated.</source>
        <translation>只绘制此指标；可重复指定。</translation>
    </message>
    <message>
        <source>Plot the first N runs as one band and the rest as another, without a verdict.</source>
        <translation>把前 N 个运行画成一条区间带，其余画成另一条，不给出结论。</translation>
    </message>
    <message>
        <source>Plot the heat map of this phase only.</source>
        <translation>只绘制此阶段的热力图。</translation>
    </message>
    <message>
        <source>Plot the heat map of two traced runs.</source>
        <translation>绘制两个已追踪运行的热力图。</translation>
    </message>
    <message>
        <source>Show the version.</source>
        <translation>显示版本。</translation>
    </message>
    <message>
        <source>Show this help.</source>
        <translation>显示此帮助。</translation>
    </message>
    <message>
        <source>Step to mark in the charts; requires --baseline-runs.</source>
        <translation>与 --baseline-runs 同用，指定要标记的步。</translation>
    </message>
    <message>
        <source>The Rundiff GUI, started by `rundiff` and `rundiff plot`.</source>
        <translation>Rundiff 的窗口。由 `rundiff` 和 `rundiff plot` 启动。</translation>
    </message>
    <message>
        <source>The language for this invocation: en, de or zh_CN.</source>
        <translation>本次调用的语言：en、de 或 zh_CN。</translation>
    </message>
    <message>
        <source>The plot&apos;s size in pixels.</source>
        <translation>图片的尺寸（像素）。</translation>
    </message>
    <message>
        <source>The smoothing factor, in [0, 1).</source>
        <translation>平滑系数，取值范围为 [0, 1)。</translation>
    </message>
    <message>
        <source>The workspace directory.</source>
        <translation>工作区目录。</translation>
    </message>
    <message>
        <source>Write the charts to a .png, .svg or .pdf file without opening a window.</source>
        <translation>将图表写入 .png、.svg 或 .pdf 文件，不打开窗口。</translation>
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
        <translation>%1 及另外 %2 个</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1（%2）</translation>
    </message>
    <message>
        <source>%1 or less</source>
        <translation>不超过 %1</translation>
    </message>
    <message>
        <source>%1, after update %2</source>
        <translation>%1，第 %2 次更新之后</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>1 or more</source>
        <translation>1 或更大</translation>
    </message>
    <message>
        <source>Modules in only one run: %1.</source>
        <translation>仅存在于一个运行中的模块：%1。</translation>
    </message>
    <message>
        <source>NaN or ∞ in one run</source>
        <translation>一个运行中为 NaN 或 ∞</translation>
    </message>
    <message>
        <source>Not traced: %1</source>
        <translation>未追踪：%1</translation>
    </message>
    <message>
        <source>Only one run continues after step %1.</source>
        <translation>第 %1 步之后只有一个运行还在继续。</translation>
    </message>
    <message>
        <source>RNG differs from step %1</source>
        <translation>第 %1 步起 RNG 不同</translation>
    </message>
    <message>
        <source>Relative error of %1 against %2 in the %3 phase.</source>
        <translation>%1 相对于 %2 在“%3”阶段的相对误差。</translation>
    </message>
    <message>
        <source>Relative error of %1 against %2, maximum over all phases.</source>
        <translation>%1 相对于 %2 的相对误差，取所有阶段中的最大值。</translation>
    </message>
    <message>
        <source>The per-phase summaries of the two runs cover different tensors in: %1.</source>
        <translation>两个运行在以下阶段的汇总涵盖的张量不同：%1。</translation>
    </message>
    <message>
        <source>about %1</source>
        <translation>约 %1</translation>
    </message>
    <message>
        <source>batch %1</source>
        <translation>批次 %1</translation>
    </message>
    <message>
        <source>data and loss</source>
        <translation>数据和损失</translation>
    </message>
    <message>
        <source>diverges at step %1</source>
        <translation>第 %1 步出现分歧</translation>
    </message>
    <message>
        <source>equal bits</source>
        <translation>逐位相同</translation>
    </message>
    <message>
        <source>gradient of %1</source>
        <translation>%1 的梯度</translation>
    </message>
    <message>
        <source>gradient of input %1</source>
        <translation>输入的梯度 %1</translation>
    </message>
    <message>
        <source>gradient of output %1</source>
        <translation>输出的梯度 %1</translation>
    </message>
    <message>
        <source>input %1</source>
        <translation>输入 %1</translation>
    </message>
    <message>
        <source>loss %1</source>
        <translation>损失 %1</translation>
    </message>
    <message>
        <source>loss scale %1</source>
        <translation>损失缩放系数 %1</translation>
    </message>
    <message>
        <source>no common tensors</source>
        <translation>无可比较内容</translation>
    </message>
    <message>
        <source>output %1</source>
        <translation>输出 %1</translation>
    </message>
    <message>
        <source>root module</source>
        <translation>根模块</translation>
    </message>
    <message>
        <source>sample indices %1</source>
        <translation>样本索引 %1</translation>
    </message>
    <message>
        <source>step</source>
        <translation>步</translation>
    </message>
    <message>
        <source>summary only</source>
        <translation>仅有汇总</translation>
    </message>
    <message>
        <source>verified to step %1</source>
        <translation>已验证至第 %1 步</translation>
    </message>
    <message>
        <source>whole model</source>
        <translation>整个模型</translation>
    </message>
</context>
<context>
    <name>Help</name>
    <message>
        <source>A .png, .svg or .pdf file</source>
        <translation>.png、.svg 或 .pdf 文件</translation>
    </message>
    <message>
        <source>A RUN is a run name in the workspace, or a path, which is imported first.
Exit status: 0, 1 for diverged, 2 for an error, 3 for undecided.</source>
        <translation>RUN 可以是工作区中的运行名称，也可以是路径（会先导入）。
退出状态：0 正常，1 有分歧，2 出错，3 无法判定。</translation>
    </message>
    <message>
        <source>A built-in recipe or a YAML file</source>
        <translation>内置配方或 YAML 文件</translation>
    </message>
    <message>
        <source>A config file, or the output of pip, conda or collect_env</source>
        <translation>配置文件，或 pip、conda、collect_env 的输出</translation>
    </message>
    <message>
        <source>A setting from &quot;rundiff settings&quot;; may be repeated</source>
        <translation>“rundiff settings”中列出的设置；可重复</translation>
    </message>
    <message>
        <source>Add settings, packages or hardware to a run</source>
        <translation>为运行补充设置、软件包或硬件信息</translation>
    </message>
    <message>
        <source>Allow executing the command of an untrusted run, such as a copied one</source>
        <translation>允许执行不受信任的运行（如复制来的运行）的命令</translation>
    </message>
    <message>
        <source>Also replay the run in fp32, to find modules that lose precision</source>
        <translation>同时以 fp32 重放该运行，以查找损失精度的模块</translation>
    </message>
    <message>
        <source>Also write a report with charts: a .html or .md file</source>
        <translation>同时生成带图表的报告：.html 或 .md 文件</translation>
    </message>
    <message>
        <source>Also write the result as JUnit XML</source>
        <translation>同时把结果写成 JUnit XML</translation>
    </message>
    <message>
        <source>Compare this group of seeds with the group of runs before it</source>
        <translation>将这组随机种子与前面的一组运行比较</translation>
    </message>
    <message>
        <source>Decimal separator for tables in which 1,234 is ambiguous</source>
        <translation>表格中 1,234 有歧义时使用的小数分隔符</translation>
    </message>
    <message>
        <source>Diagnose faults in a single run</source>
        <translation>诊断单个运行中的故障</translation>
    </message>
    <message>
        <source>Directories, log files or archives</source>
        <translation>目录、日志文件或压缩包</translation>
    </message>
    <message>
        <source>Directory of stored runs. Default: RUNDIFF_WORKSPACE, else your data directory</source>
        <translation>存放运行的目录。默认：RUNDIFF_WORKSPACE，否则为用户数据目录</translation>
    </message>
    <message>
        <source>Disk space for saved tensors. Default: 20</source>
        <translation>用于保存张量的磁盘空间。默认：20</translation>
    </message>
    <message>
        <source>Every run</source>
        <translation>所有运行</translation>
    </message>
    <message>
        <source>Find the first of these interpreters under which A diverges</source>
        <translation>在这些解释器中找出第一个使 A 出现分歧的</translation>
    </message>
    <message>
        <source>Find the minimal set of differences that makes B diverge</source>
        <translation>通过重跑找出是哪些差异使 B 出现分歧</translation>
    </message>
    <message>
        <source>Finds where training runs diverge.</source>
        <translation>查找训练运行在何处出现分歧。</translation>
    </message>
    <message>
        <source>Image size in pixels</source>
        <translation>图像尺寸（像素）</translation>
    </message>
    <message>
        <source>Import or update every run under the paths</source>
        <translation>导入或更新这些路径下的所有运行</translation>
    </message>
    <message>
        <source>Include the points that a restart superseded</source>
        <translation>按原始记录输出，包括被重启取代的数据点</translation>
    </message>
    <message>
        <source>Let reruns overwrite existing files</source>
        <translation>允许重跑覆盖已有文件</translation>
    </message>
    <message>
        <source>List the recipes and their settings</source>
        <translation>列出配方及其设置</translation>
    </message>
    <message>
        <source>List the workspace&apos;s runs</source>
        <translation>列出工作区中的运行</translation>
    </message>
    <message>
        <source>Logs to import</source>
        <translation>要导入的日志</translation>
    </message>
    <message>
        <source>Logs to open in the window if no command is given</source>
        <translation>未指定命令时在窗口中打开的日志</translation>
    </message>
    <message>
        <source>Match baseline metric A with metric B of the other runs; may be repeated</source>
        <translation>将基线的指标 A 与其他运行的指标 B 配对；可重复</translation>
    </message>
    <message>
        <source>Match the baseline&apos;s module or subtree A with B of the other runs; may be repeated</source>
        <translation>将基线的模块或子树 A 与其他运行的 B 配对；可重复</translation>
    </message>
    <message>
        <source>Move runs to the workspace&apos;s trash; source logs are not deleted</source>
        <translation>把运行移到工作区的回收站；不删除源日志</translation>
    </message>
    <message>
        <source>Needs</source>
        <translation>需要</translation>
    </message>
    <message>
        <source>Number of runs, with consecutive seeds</source>
        <translation>运行数量，随机种子依次递增</translation>
    </message>
    <message>
        <source>OPTIONS</source>
        <translation>选项</translation>
    </message>
    <message>
        <source>Open the window</source>
        <translation>打开窗口</translation>
    </message>
    <message>
        <source>POSITIONALS</source>
        <translation>位置参数</translation>
    </message>
    <message>
        <source>Plot the heat map of two traced runs</source>
        <translation>两个已追踪运行的热力图</translation>
    </message>
    <message>
        <source>Print JSON</source>
        <translation>输出 JSON</translation>
    </message>
    <message>
        <source>Print JSON, including settings and metrics</source>
        <translation>以 JSON 输出，含设置和指标</translation>
    </message>
    <message>
        <source>Print JSON: an object, or an array for several runs</source>
        <translation>以 JSON 输出：一个对象，多个运行时为数组</translation>
    </message>
    <message>
        <source>Print Markdown</source>
        <translation>输出 Markdown</translation>
    </message>
    <message>
        <source>Print points as CSV: run,metric,step,wall_time,value</source>
        <translation>以 CSV 输出数据点： run,metric,step,wall_time,value</translation>
    </message>
    <message>
        <source>Print the preview as JSON</source>
        <translation>以 JSON 输出预览</translation>
    </message>
    <message>
        <source>Print the version and exit</source>
        <translation>显示版本并退出</translation>
    </message>
    <message>
        <source>Print this help message and exit</source>
        <translation>显示此帮助并退出</translation>
    </message>
    <message>
        <source>REQUIRED</source>
        <translation>必填</translation>
    </message>
    <message>
        <source>Remove an arg.NAME or env.NAME setting; may be repeated</source>
        <translation>移除一个 arg.NAME 或 env.NAME 设置；可重复</translation>
    </message>
    <message>
        <source>Rename a run</source>
        <translation>重命名运行</translation>
    </message>
    <message>
        <source>Render the runs&apos; charts to a file; needs no display</source>
        <translation>将运行的图表渲染到文件；无需显示器</translation>
    </message>
    <message>
        <source>Repeat a run with changed settings</source>
        <translation>用更改后的设置重跑一个运行</translation>
    </message>
    <message>
        <source>Replay only this module and its submodules</source>
        <translation>只重放此模块及其子模块</translation>
    </message>
    <message>
        <source>Report whether and where runs diverge from a baseline</source>
        <translation>报告运行是否以及在何处与基线出现分歧</translation>
    </message>
    <message>
        <source>Run COMMAND with tracing, and print the run&apos;s name</source>
        <translation>执行并追踪您自己的命令，并输出运行名称</translation>
    </message>
    <message>
        <source>Run both sides concurrently; each step of the rerun starts from the leader&apos;s weights</source>
        <translation>两侧同时运行；重跑的每一步都从主导运行的权重开始</translation>
    </message>
    <message>
        <source>Run one step of both runs again, and measure each module&apos;s own error</source>
        <translation>再次执行两次运行的同一步，并测量每个模块自身的误差</translation>
    </message>
    <message>
        <source>Run with --help for more information.</source>
        <translation>使用 --help 查看更多信息。</translation>
    </message>
    <message>
        <source>SUBCOMMAND</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>SUBCOMMANDS</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>Select this metric; may be repeated</source>
        <translation>只使用此指标；可重复指定</translation>
    </message>
    <message>
        <source>Show each series with its axis and a sample line, and store nothing</source>
        <translation>显示每个序列及其横轴和示例行，不存储任何内容</translation>
    </message>
    <message>
        <source>Show only this phase</source>
        <translation>仅显示此阶段</translation>
    </message>
    <message>
        <source>Smoothing factor in [0, 1), as in TensorBoard</source>
        <translation>平滑系数，范围 [0, 1)，与 TensorBoard 相同</translation>
    </message>
    <message>
        <source>Stop as soon as the rerun has diverged</source>
        <translation>重跑一出现分歧就停止</translation>
    </message>
    <message>
        <source>The baseline</source>
        <translation>基线</translation>
    </message>
    <message>
        <source>The baseline A and the diverging run B</source>
        <translation>基线 A，以及 B</translation>
    </message>
    <message>
        <source>The baseline A and the run B</source>
        <translation>基线 A 和运行 B</translation>
    </message>
    <message>
        <source>The baseline, then one or more runs</source>
        <translation>先是基线，再是一个或多个运行</translation>
    </message>
    <message>
        <source>The lockstep leader. Default: RUN</source>
        <translation>锁步中的主导运行。默认：RUN</translation>
    </message>
    <message>
        <source>The new name</source>
        <translation>新名称</translation>
    </message>
    <message>
        <source>The new run&apos;s name</source>
        <translation>新运行的名称</translation>
    </message>
    <message>
        <source>The run</source>
        <translation>该运行</translation>
    </message>
    <message>
        <source>The runs</source>
        <translation>这些运行</translation>
    </message>
    <message>
        <source>The runs; the first is the baseline</source>
        <translation>这些运行；第一个为基线</translation>
    </message>
    <message>
        <source>The step to replay. Default: the suspected one, else the first and the last</source>
        <translation>要重放的步。默认：可疑的一步，否则为第一步和最后一步</translation>
    </message>
    <message>
        <source>Train a recipe with a seed, and print the run&apos;s name</source>
        <translation>用固定种子训练一个配方，并输出运行名称</translation>
    </message>
    <message>
        <source>Usage</source>
        <translation>用法</translation>
    </message>
    <message>
        <source>Usage: rundiff record [OPTIONS] -- COMMAND...</source>
        <translation>用法: rundiff record [选项] -- COMMAND...</translation>
    </message>
    <message>
        <source>Usage: rundiff rerun RUN [OPTIONS] [-- COMMAND...]</source>
        <translation>用法: rundiff rerun RUN [选项] [-- COMMAND...]</translation>
    </message>
    <message>
        <source>Use a logarithmic Y axis</source>
        <translation>对数 Y 轴</translation>
    </message>
    <message>
        <source>Write a standalone script for the first faulty module into this new directory</source>
        <translation>将第一个有故障模块的独立脚本写入此新目录</translation>
    </message>
    <message>
        <source>en, de or zh_CN. Default: RUNDIFF_LANGUAGE, else your locale</source>
        <translation>en、de 或 zh_CN。默认： RUNDIFF_LANGUAGE，其次是系统语言</translation>
    </message>
</context>
<context>
    <name>Language</name>
    <message>
        <source>--language must be one of %1, not &quot;%2&quot;.</source>
        <translation>--language 应为 %1 之一，而不是“%2”。</translation>
    </message>
</context>
<context>
    <name>Launch</name>
    <message>
        <source>%1 cannot be compared step by step, so it is first rerun as %2.</source>
        <translation>%1 无法逐步比较，因此先将其重跑为 %2。</translation>
    </message>
    <message>
        <source>%1 in %2</source>
        <translation>%2 中的 %1</translation>
    </message>
    <message>
        <source>%1 stores only digests of these variables, so their current values are used: %2.</source>
        <translation>%1 仅存储了这些变量的摘要，因此使用其当前值：%2。</translation>
    </message>
    <message>
        <source>The runs differ in world_size, so both use same_batches=true.</source>
        <translation>两个运行的 world_size 不同，因此都使用 same_batches=true。</translation>
    </message>
    <message>
        <source>changes to %1</source>
        <translation>对 %1 的修改</translation>
    </message>
    <message>
        <source>in %1</source>
        <translation>位于 %1</translation>
    </message>
    <message>
        <source>passes your variable %1 as a masked argument</source>
        <translation>将您的变量 %1 作为被遮盖的参数传入</translation>
    </message>
    <message>
        <source>runs %1</source>
        <translation>执行 %1</translation>
    </message>
    <message>
        <source>sets %1</source>
        <translation>设置 %1</translation>
    </message>
    <message>
        <source>stored command: %1</source>
        <translation>存储的命令：%1</translation>
    </message>
    <message>
        <source>unsets %1</source>
        <translation>取消设置 %1</translation>
    </message>
</context>
<context>
    <name>Log</name>
    <message>
        <source>Log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source>Log of %1</source>
        <translation>%1 的日志</translation>
    </message>
    <message>
        <source>No output.</source>
        <translation>没有输出。</translation>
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
        <translation>%1 的命令行无效：意外的参数：%2</translation>
    </message>
    <message>
        <source>Invalid command line: %1</source>
        <translation>命令行无效：%1</translation>
    </message>
    <message>
        <source>Invalid command line: %1 has %3 values, but the maximum is %2</source>
        <translation>命令行无效：%1 有 %3 个值，最多允许 %2 个</translation>
    </message>
    <message>
        <source>Invalid command line: %1 is required</source>
        <translation>命令行无效：缺少 %1</translation>
    </message>
    <message>
        <source>Invalid command line: %1 must be between %3 and %4, but is %2</source>
        <translation>命令行无效：%1 必须介于 %3 和 %4 之间，实际为 %2</translation>
    </message>
    <message>
        <source>Invalid command line: %1 must be one of %3, but is %2</source>
        <translation>命令行无效：%1 必须是 %3 之一，实际为 %2</translation>
    </message>
    <message>
        <source>Invalid command line: %1 requires %2</source>
        <translation>命令行无效：%1 需要 %2</translation>
    </message>
    <message>
        <source>Invalid command line: unexpected argument: %1</source>
        <translation>命令行无效：意外的参数：%1</translation>
    </message>
</context>
<context>
    <name>Pattern</name>
    <message>
        <source>batch %1</source>
        <translation>批次 %1</translation>
    </message>
    <message>
        <source>epoch %1</source>
        <translation>epoch %1</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>第 %1 步</translation>
    </message>
</context>
<context>
    <name>Phase</name>
    <message>
        <source>backward</source>
        <translation>反向</translation>
    </message>
    <message>
        <source>data</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>eval</source>
        <translation>评估</translation>
    </message>
    <message>
        <source>forward</source>
        <translation>前向</translation>
    </message>
    <message>
        <source>gradient</source>
        <translation>梯度</translation>
    </message>
    <message>
        <source>init</source>
        <translation>初始化</translation>
    </message>
    <message>
        <source>logging</source>
        <translation>记录</translation>
    </message>
    <message>
        <source>update</source>
        <translation>更新</translation>
    </message>
</context>
<context>
    <name>Plot</name>
    <message>
        <source>%1 and %2 have no comparable traces. Create traced runs with `rundiff record` or `rundiff train`.</source>
        <translation>%1 和 %2 没有可比较的追踪。请用 `rundiff record` 或 `rundiff train` 生成带追踪的运行。</translation>
    </message>
    <message>
        <source>--trace requires exactly two different runs.</source>
        <translation>--trace 需要恰好两个不同的运行。</translation>
    </message>
    <message>
        <source>None of the runs has a metric &quot;%1&quot;.</source>
        <translation>没有任何运行含有指标“%1”。</translation>
    </message>
    <message>
        <source>Specify at least one run.</source>
        <translation>请至少指定一个运行。</translation>
    </message>
    <message>
        <source>The runs have no data points to plot.</source>
        <translation>这些运行没有可绘制的数据点。</translation>
    </message>
    <message>
        <source>There is no run &quot;%1&quot; in %2.</source>
        <translation>%2 中没有运行“%1”。</translation>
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
        <translation>因缺少批大小或样本计数而未绘制：%1</translation>
    </message>
    <message>
        <source>Not plotted, no epoch counter: %1</source>
        <translation>因缺少 epoch 计数而未绘制：%1</translation>
    </message>
    <message>
        <source>Not plotted, no wall times: %1</source>
        <translation>因缺少时间戳而未绘制：%1</translation>
    </message>
</context>
<context>
    <name>QAbstractFileIconProvider</name>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
</context>
<context>
    <name>QFileDialog</name>
    <message>
        <source>&amp;Look in:</source>
        <translation>查找范围(&amp;L)：</translation>
    </message>
    <message>
        <source>Files of &amp;type:</source>
        <translation>文件类型(&amp;T)：</translation>
    </message>
</context>
<context>
    <name>Recipes</name>
    <message>
        <source>%1 has no setting %2.</source>
        <translation>%1 没有设置 %2。</translation>
    </message>
    <message>
        <source>%1 needs a GPU, but device is cpu.</source>
        <translation>%1 需要 GPU，但 device 为 cpu。</translation>
    </message>
    <message>
        <source>%2 does not apply to %1, which has neither dropout nor noise.</source>
        <translation>%2 不适用于 %1：其中既没有 dropout 也没有噪声。</translation>
    </message>
    <message>
        <source>%2 does not apply to %1, which has no batch norm.</source>
        <translation>%2 不适用于 %1：其中没有批归一化。</translation>
    </message>
    <message>
        <source>%2 does not apply to %1, which has no in-place operation.</source>
        <translation>%2 不适用于 %1：它没有原地操作。</translation>
    </message>
    <message>
        <source>%2 does not apply to %1, which is not recurrent.</source>
        <translation>%2 不适用于 %1：它不是循环网络。</translation>
    </message>
    <message>
        <source>%2 does not apply to %1, which uses only synthetic data.</source>
        <translation>%2 不适用于 %1：它自行生成序列。</translation>
    </message>
    <message>
        <source>%2 does not apply to %1: the setting requires a recorded command.</source>
        <translation>%2 不适用于 %1：它只用于已录制的命令。</translation>
    </message>
    <message>
        <source>A classifier with one hidden layer.</source>
        <translation>带一个隐藏层的分类器。</translation>
    </message>
    <message>
        <source>A small transformer with dropout that predicts the next character.</source>
        <translation>预测下一个字符的小型 Transformer，带 dropout。</translation>
    </message>
    <message>
        <source>A variational autoencoder of images.</source>
        <translation>图像的变分自编码器。</translation>
    </message>
    <message>
        <source>An LSTM that adds the two marked numbers of a sequence.</source>
        <translation>对序列中两个被标记的数求和的 LSTM。</translation>
    </message>
    <message>
        <source>Invalid sizes for %1: expected %2, for example sizes=%3.</source>
        <translation>%1 的 sizes 无效：应为%2，例如 sizes=%3。</translation>
    </message>
    <message>
        <source>Invalid sizes for gpt: width %2 is not divisible by head count %1.</source>
        <translation>gpt 的 sizes 无效：宽度 %2 不能被头数 %1 整除。</translation>
    </message>
    <message>
        <source>Invalid sizes for lstm: sequence length %1 is less than 2.</source>
        <translation>lstm 的 sizes 无效：序列长度 %1 小于 2。</translation>
    </message>
    <message>
        <source>LeNet-5.</source>
        <translation>LeNet-5。</translation>
    </message>
    <message>
        <source>Pre-activation residual blocks, whose skip input an in-place ReLU overwrites.</source>
        <translation>预激活残差块，其跳跃连接的输入会被原地 ReLU 覆盖。</translation>
    </message>
    <message>
        <source>Residual blocks with batch norm.</source>
        <translation>带批归一化的残差块。</translation>
    </message>
    <message>
        <source>Two classifiers on one trunk, with an optimizer each, so that each backward pass leaves parameters unused.</source>
        <translation>共用主干的两个分类器，各有一个优化器，因此每次反向传播都有未使用的参数。</translation>
    </message>
    <message>
        <source>Unknown recipe &quot;%1&quot;. Available recipes: %2.</source>
        <translation>未知配方“%1”。可用配方：%2。</translation>
    </message>
    <message>
        <source>batch_size %1 is not a multiple of world_size %2 times accumulate %3.</source>
        <translation>batch_size %1 不是 world_size %2 乘以 accumulate %3 的整数倍。</translation>
    </message>
    <message>
        <source>channels and blocks</source>
        <translation>通道数和块数</translation>
    </message>
    <message>
        <source>cuda_graph needs a single rank, but world_size is %1.</source>
        <translation>cuda_graph 只支持单个 rank，但 world_size 为 %1。</translation>
    </message>
    <message>
        <source>the channels of each block</source>
        <translation>各块的通道数</translation>
    </message>
    <message>
        <source>the filters of two convolutions, then the widths of two hidden layers</source>
        <translation>两个卷积层的卷积核数，以及两个隐藏层的宽度</translation>
    </message>
    <message>
        <source>the hidden and the latent width</source>
        <translation>隐藏宽度和隐变量宽度</translation>
    </message>
    <message>
        <source>the hidden width and the length of a sequence</source>
        <translation>隐藏宽度和序列长度</translation>
    </message>
    <message>
        <source>the width of each hidden layer</source>
        <translation>各隐藏层的宽度</translation>
    </message>
    <message>
        <source>width, layers, heads and context length</source>
        <translation>宽度、层数、头数和上下文长度</translation>
    </message>
</context>
<context>
    <name>Replay</name>
    <message>
        <source>%1 is the less accurate, with an error of %2 against fp32</source>
        <translation>%1 精度较低，相对于 fp32 的误差为 %2</translation>
    </message>
    <message>
        <source>%1 loses far more precision than its dtype explains: %2</source>
        <translation>%1 损失的精度远超其数据类型所能解释的范围：%2</translation>
    </message>
    <message>
        <source>%1 overwrites its input in place in one run only.</source>
        <translation>%1 仅在一次运行中原地覆盖其输入。</translation>
    </message>
    <message>
        <source>%1 was not seeded, so it is replayed with seed=0.</source>
        <translation>%1 未设置种子，因此以 seed=0 重放。</translation>
    </message>
    <message>
        <source>%1, which is block %2 of %3, such as one head</source>
        <translation>%1，即 %3 个块中的第 %2 块，例如一个注意力头</translation>
    </message>
    <message>
        <source>Compare this code in both runs.</source>
        <translation>请比较两次运行中的这段代码。</translation>
    </message>
    <message>
        <source>Compute this in float32: disable autocast around it, and cast only its result.</source>
        <translation>请以 float32 计算此处：在其周围禁用 autocast，仅转换其结果。</translation>
    </message>
    <message>
        <source>Differing elements: %1.</source>
        <translation>存在差异的元素：%1。</translation>
    </message>
    <message>
        <source>First differing operator in %1: %2</source>
        <translation>%1 中第一个不同的算子：%2</translation>
    </message>
    <message>
        <source>First differing operator in %1: %2 at %3: %4</source>
        <translation>%1 中第一个不同的算子：%2，位于 %3：%4</translation>
    </message>
    <message>
        <source>Further findings, listed by --json: %1.</source>
        <translation>其余结果可通过 --json 列出：%1。</translation>
    </message>
    <message>
        <source>In %1, %2.</source>
        <translation>在 %1 中，%2。</translation>
    </message>
    <message>
        <source>In the replay, all modules agree once they share their state and inputs and dropout is off. So the difference is in the state, the data, the random numbers or another step. Replayed steps: %1.</source>
        <translation>在重放中，共享状态和输入并关闭 dropout 后，所有模块都一致。因此差异在于状态、数据、随机数或其他步。已重放的步：%1。</translation>
    </message>
    <message>
        <source>Its submodules were not replayed, so the fault may be in any of them.</source>
        <translation>其子模块未被重放，因此故障可能位于其中任何一个。</translation>
    </message>
    <message>
        <source>Noise only: %1 and %2 use different random numbers, and otherwise every module and the optimizer compute the same function. Replayed steps: %3.</source>
        <translation>仅为噪声：%1 和 %2 使用不同的随机数，除此之外每个模块和优化器计算的函数相同。已重放的步：%3。</translation>
    </message>
    <message>
        <source>Rounding only: with the same inputs, every module and the optimizer of %1 and %2 compute the same function, with similar precision. Replayed steps: %3.</source>
        <translation>仅为舍入：在输入相同时，%1 和 %2 的每个模块和优化器计算的函数相同，精度相近。已重放的步：%3。</translation>
    </message>
    <message>
        <source>Step %1, %2: %3.</source>
        <translation>第 %1 步，%2：%3。</translation>
    </message>
    <message>
        <source>Step %1: %2 modules replayed, %3 with rounding error of up to %4.</source>
        <translation>第 %1 步：已重放 %2 个模块，其中 %3 个的舍入误差最大为 %4。</translation>
    </message>
    <message>
        <source>Step %1: %2 modules replayed.</source>
        <translation>第 %1 步：已重放 %2 个模块。</translation>
    </message>
    <message>
        <source>Step %1: recording the operators of %2</source>
        <translation>第 %1 步：正在记录 %2 的算子</translation>
    </message>
    <message>
        <source>Step %1: replaying %2</source>
        <translation>第 %1 步：正在重放 %2</translation>
    </message>
    <message>
        <source>Step %1: replaying %2 in fp32</source>
        <translation>第 %1 步：正在以 fp32 重放 %2</translation>
    </message>
    <message>
        <source>Step %1: saving the tensors of %2</source>
        <translation>第 %1 步：正在保存 %2 的张量</translation>
    </message>
    <message>
        <source>The replay of step %1 is incomplete. %2</source>
        <translation>第 %1 步的重放不完整。%2</translation>
    </message>
    <message>
        <source>These arguments were not shared, since they differ in kind or are passed in one run only: %1.</source>
        <translation>以下参数未共享，因为其类型不同或仅在一次运行中传入：%1。</translation>
    </message>
    <message>
        <source>Undecided at step %1, %2: %3.</source>
        <translation>第 %1 步未能判定，%2：%3。</translation>
    </message>
    <message>
        <source>With the same inputs, %1 differs by %2 in fp32, and by %3 in the recorded precision.</source>
        <translation>在输入相同时，%1 在 fp32 下相差 %2，在记录时的精度下相差 %3。</translation>
    </message>
    <message>
        <source>With the same inputs, %1 differs by %2.</source>
        <translation>在输入相同时，%1 相差 %2。</translation>
    </message>
    <message>
        <source>With the same inputs, %1 differs from its fp32 result by %2 in %3 and by %4 in %5.</source>
        <translation>在输入相同时，%1 与其 fp32 结果在 %3 中相差 %2，在 %5 中相差 %4。</translation>
    </message>
    <message>
        <source>With the same inputs, %1 differs from its fp32 result by %2.</source>
        <translation>在输入相同时，%1 与其 fp32 结果相差 %2。</translation>
    </message>
    <message>
        <source>all elements, by a constant factor of %1</source>
        <translation>所有元素，相差常数因子 %1</translation>
    </message>
    <message>
        <source>axis %1</source>
        <translation>轴 %1</translation>
    </message>
    <message>
        <source>channel (axis %1)</source>
        <translation>通道（轴 %1）</translation>
    </message>
    <message>
        <source>channels %1 to %2 of %3 only (axis %4)</source>
        <translation>仅通道 %1 到 %2（共 %3 个，轴 %4）</translation>
    </message>
    <message>
        <source>indices %1 to %2 of %3 only, along axis %4</source>
        <translation>仅沿轴 %4 的索引 %1 到 %2（共 %3 个）</translation>
    </message>
    <message>
        <source>it differs by %1 in fp32, slightly more than rounding error explains</source>
        <translation>在 fp32 下相差 %1，略大于舍入误差所能解释的范围</translation>
    </message>
    <message>
        <source>it differs by %1, but draws random numbers that the runs may not share</source>
        <translation>相差 %1，但它使用的随机数在两次运行中可能不同</translation>
    </message>
    <message>
        <source>it differs by %1, but has state that could not be copied between the runs</source>
        <translation>相差 %1，但它的状态无法在两次运行之间复制</translation>
    </message>
    <message>
        <source>it differs by %1, but the runs&apos; data differs</source>
        <translation>相差 %1，但两次运行的数据不同</translation>
    </message>
    <message>
        <source>it differs by %1, which has no effect on the loss</source>
        <translation>相差 %1，但不影响损失</translation>
    </message>
    <message>
        <source>late positions differ most: the error is %1 times as large in the last quarter as in the first</source>
        <translation>靠后的位置差异最大：最后四分之一的误差是最前四分之一的 %1 倍</translation>
    </message>
    <message>
        <source>late positions differ most: the first quarter is equal</source>
        <translation>靠后的位置差异最大：最前四分之一相同</translation>
    </message>
    <message>
        <source>padding positions only</source>
        <translation>仅填充位置</translation>
    </message>
    <message>
        <source>position (axis %1)</source>
        <translation>位置（轴 %1）</translation>
    </message>
    <message>
        <source>positions %1 to %2 of %3 only (axis %4)</source>
        <translation>仅位置 %1 到 %2（共 %3 个，轴 %4）</translation>
    </message>
    <message>
        <source>rounding error of %1</source>
        <translation>舍入误差为 %1</translation>
    </message>
    <message>
        <source>sample (axis %1)</source>
        <translation>样本（轴 %1）</translation>
    </message>
    <message>
        <source>samples %1 to %2 of %3 only (axis %4)</source>
        <translation>仅样本 %1 到 %2（共 %3 个，轴 %4）</translation>
    </message>
    <message>
        <source>spread over the whole tensor</source>
        <translation>分布于整个张量</translation>
    </message>
    <message>
        <source>the argument %2 of %1</source>
        <translation>%1 的参数 %2</translation>
    </message>
    <message>
        <source>the dropout probability is %1 in %2 and %3 in %4</source>
        <translation>dropout 概率在 %2 中为 %1，在 %4 中为 %3</translation>
    </message>
    <message>
        <source>the gradient of the output %2 of %1</source>
        <translation>%1 的输出 %2 的梯度</translation>
    </message>
    <message>
        <source>the gradient of the parameter %2 of %1</source>
        <translation>%1 的参数 %2 的梯度</translation>
    </message>
    <message>
        <source>the gradient that %1 computes for its argument %2</source>
        <translation>%1 为其输入 %2 计算的梯度</translation>
    </message>
    <message>
        <source>the output %2 of %1</source>
        <translation>%1 的输出 %2</translation>
    </message>
    <message>
        <source>the runs compute different functions, with a relative error of %1</source>
        <translation>两次运行计算的是不同的函数，相对误差为 %1</translation>
    </message>
    <message>
        <source>the update of the parameter %2 of %1</source>
        <translation>%1 的参数 %2 的更新量</translation>
    </message>
</context>
<context>
    <name>Report</name>
    <message>
        <source>%1 (%2)</source>
        <translation>%1（%2）</translation>
    </message>
    <message>
        <source>%1 is a run file or a journal and will not be overwritten. Choose a different output path.</source>
        <translation>%1 是运行文件或追踪日志，不会被覆盖。请选择其他输出路径。</translation>
    </message>
    <message>
        <source>%1 vs. %2: %3</source>
        <translation>%1 对比 %2：%3</translation>
    </message>
    <message numerus="yes">
        <source>%n more that are unlikely to matter</source>
        <translation>
            <numerusform>另有 %n 项不太可能有影响</numerusform>
        </translation>
    </message>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>无法写入 %1：%2</translation>
    </message>
    <message>
        <source>Cannot write the report %1: the file name must end in .html or .md.</source>
        <translation>无法写入报告 %1：文件名必须以 .html 或 .md 结尾。</translation>
    </message>
    <message>
        <source>Causes</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>差异</translation>
    </message>
    <message>
        <source>Error by %1, from 0 to %2</source>
        <translation>按%1的误差，从 0 到 %2</translation>
    </message>
    <message>
        <source>Error origins</source>
        <translation>误差来源</translation>
    </message>
    <message>
        <source>Faults on both sides</source>
        <translation>两侧共有的问题</translation>
    </message>
    <message>
        <source>Generated by Rundiff %1.</source>
        <translation>由 Rundiff %1 生成。</translation>
    </message>
    <message>
        <source>Informational metrics</source>
        <translation>仅供参考的指标</translation>
    </message>
    <message>
        <source>Metric curves of both sides</source>
        <translation>两侧的指标曲线</translation>
    </message>
    <message>
        <source>Metrics</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>No recorded difference in settings, packages or hardware.</source>
        <translation>已记录的设置、软件包和硬件没有差异。</translation>
    </message>
    <message>
        <source>Replay</source>
        <translation>重放</translation>
    </message>
    <message>
        <source>Shared environment</source>
        <translation>共同的环境</translation>
    </message>
    <message>
        <source>Suggested reruns</source>
        <translation>建议的重跑</translation>
    </message>
    <message>
        <source>To reproduce</source>
        <translation>如何复现</translation>
    </message>
    <message>
        <source>en</source>
        <extracomment>The language&apos;s tag, by which a browser chooses fonts.</extracomment>
        <translation>zh-Hans</translation>
    </message>
    <message>
        <source>final value</source>
        <translation>最终值</translation>
    </message>
    <message>
        <source>metric</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>result</source>
        <translation>结果</translation>
    </message>
</context>
<context>
    <name>Scale</name>
    <message>
        <source>%1 h</source>
        <translation>%1 时</translation>
    </message>
    <message>
        <source>%1 min</source>
        <translation>%1 分</translation>
    </message>
    <message>
        <source>%1 s</source>
        <translation>%1 秒</translation>
    </message>
</context>
<context>
    <name>Settings</name>
    <message>
        <source>%1 must be a number from %2 to %3, not &quot;%4&quot;.</source>
        <translation>%1 必须是 %2 到 %3 之间的数，而不是“%4”。</translation>
    </message>
    <message>
        <source>%1 must be a step range FIRST:LAST within %2 to %3, not &quot;%4&quot;.</source>
        <translation>%1 必须是 %2 到 %3 之间的步范围 FIRST:LAST，而不是“%4”。</translation>
    </message>
    <message>
        <source>%1 must be an integer from %2 to %3, not &quot;%4&quot;.</source>
        <translation>%1 必须是 %2 到 %3 之间的整数，而不是“%4”。</translation>
    </message>
    <message>
        <source>%1 must be comma-separated integers from %2 to %3, not &quot;%4&quot;.</source>
        <translation>%1 必须是以逗号分隔的 %2 到 %3 之间的整数，而不是“%4”。</translation>
    </message>
    <message>
        <source>%1 must be one of %2, not &quot;%3&quot;.</source>
        <translation>%1 必须是 %2 之一，而不是“%3”。</translation>
    </message>
    <message>
        <source>%1 must be true or false, not &quot;%2&quot;.</source>
        <translation>%1 必须是 true 或 false，而不是“%2”。</translation>
    </message>
    <message>
        <source>A:B also stores per-module fingerprints for steps A to B.</source>
        <translation>A:B 会额外保存第 A 步到第 B 步的逐模块指纹。</translation>
    </message>
    <message>
        <source>Add the rank to the seed; otherwise all ranks sample the same dropout masks and noise.</source>
        <translation>把 rank 加到随机种子上；否则所有 rank 会采样相同的 dropout 掩码和噪声。</translation>
    </message>
    <message>
        <source>Allow TF32 for matrix multiplications and convolutions on the GPU.</source>
        <translation>允许 GPU 上的矩阵乘法和卷积使用 TF32。</translation>
    </message>
    <message>
        <source>An argument of the script.</source>
        <translation>脚本的一个参数。</translation>
    </message>
    <message>
        <source>Applies only to %1.</source>
        <translation>仅适用于 %1。</translation>
    </message>
    <message>
        <source>As in torch.optim.</source>
        <translation>与 torch.optim 中的相同。</translation>
    </message>
    <message>
        <source>Backend</source>
        <translation>通信后端</translation>
    </message>
    <message>
        <source>Backpropagate the mean or the sum of a rank&apos;s per-sample losses. The mean is always logged.</source>
        <translation>对一个 rank 的逐样本损失取均值或求和后反向传播。记录的始终是均值。</translation>
    </message>
    <message>
        <source>Batch size</source>
        <translation>批大小</translation>
    </message>
    <message>
        <source>Bucket size (MB)</source>
        <translation>梯度桶大小（MB）</translation>
    </message>
    <message>
        <source>CPU threads per rank.</source>
        <translation>每个 rank 的 CPU 线程数。</translation>
    </message>
    <message>
        <source>CUDA graph</source>
        <translation>CUDA Graph</translation>
    </message>
    <message>
        <source>Call the sampler&apos;s set_epoch(); otherwise every epoch has the same sample order.</source>
        <translation>调用采样器的 set_epoch()；否则每个 epoch 的样本顺序都相同。</translation>
    </message>
    <message>
        <source>Capture the forward and backward pass once and replay it. Requires a GPU and a single rank.</source>
        <translation>捕获一次前向和反向传播并重放。需要 GPU 和单个 rank。</translation>
    </message>
    <message>
        <source>Clip gradient norm</source>
        <translation>梯度范数裁剪</translation>
    </message>
    <message>
        <source>Comma-separated layer sizes. Their meaning depends on the recipe.</source>
        <translation>以逗号分隔的层大小，其含义取决于配方。</translation>
    </message>
    <message>
        <source>Compiler back end</source>
        <translation>编译器后端</translation>
    </message>
    <message>
        <source>Compute batch norm statistics across all ranks instead of per rank.</source>
        <translation>跨所有 rank 计算批归一化统计量，而不是各 rank 单独计算。</translation>
    </message>
    <message>
        <source>Data</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>Deterministic algorithms</source>
        <translation>确定性算法</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>Directory of MNIST-format files, optionally gzipped; .txt files for gpt. Empty: synthetic data.</source>
        <translation>MNIST 格式文件（可用 gzip 压缩）所在目录；gpt 使用 .txt 文件。留空则使用合成数据。</translation>
    </message>
    <message>
        <source>Does not apply to %1.</source>
        <translation>不适用于 %1。</translation>
    </message>
    <message>
        <source>Evaluate every</source>
        <translation>评估间隔</translation>
    </message>
    <message>
        <source>Find unused parameters</source>
        <translation>查找未使用的参数</translation>
    </message>
    <message>
        <source>Global batch size: samples per step across all ranks.</source>
        <translation>全局批大小：所有 rank 每步的样本总数。</translation>
    </message>
    <message>
        <source>Gradient accumulation steps: micro-batches per rank and step.</source>
        <translation>梯度累积步数：每个 rank 每步的微批次数。</translation>
    </message>
    <message>
        <source>In-place operations</source>
        <translation>原地操作</translation>
    </message>
    <message>
        <source>Interpreter of another Python environment. Its directory is prepended to PATH.</source>
        <translation>另一个 Python 环境的解释器。其目录会加到 PATH 最前面。</translation>
    </message>
    <message>
        <source>L2 penalty added to the gradient; decoupled weight decay for adamw.</source>
        <translation>加到梯度上的 L2 惩罚；adamw 使用解耦权重衰减。</translation>
    </message>
    <message>
        <source>Learning rate</source>
        <translation>学习率</translation>
    </message>
    <message>
        <source>Learning rate schedule.</source>
        <translation>学习率调度。</translation>
    </message>
    <message>
        <source>Let DDP detect parameters that receive no gradient; otherwise they are an error.</source>
        <translation>让 DDP 检测没有梯度的参数；否则这类参数会引发错误。</translation>
    </message>
    <message>
        <source>Let activations and dropout overwrite their input.</source>
        <translation>允许激活函数和 dropout 覆盖其输入。</translation>
    </message>
    <message>
        <source>Log every</source>
        <translation>记录间隔</translation>
    </message>
    <message>
        <source>Logging interval in steps; the first and last step are also logged.</source>
        <translation>记录间隔（步）；第一步和最后一步也会记录。</translation>
    </message>
    <message>
        <source>Loss reduction</source>
        <translation>损失归约</translation>
    </message>
    <message>
        <source>Maximum gradient norm per optimizer. 0 disables clipping.</source>
        <translation>每个优化器的最大梯度范数。0 表示不裁剪。</translation>
    </message>
    <message>
        <source>Micro-batches</source>
        <translation>微批次数</translation>
    </message>
    <message>
        <source>Momentum</source>
        <translation>动量</translation>
    </message>
    <message>
        <source>Number of DDP processes. Each batch is sharded across them.</source>
        <translation>DDP 进程数。每个批次在它们之间分片。</translation>
    </message>
    <message>
        <source>Number of training steps, each on one global batch.</source>
        <translation>训练步数，每步使用一个全局批次。</translation>
    </message>
    <message>
        <source>One of %1.</source>
        <translation>可选 %1。</translation>
    </message>
    <message>
        <source>Optimizer</source>
        <translation>优化器</translation>
    </message>
    <message>
        <source>Overrides the back end of the script&apos;s torch.compile calls.</source>
        <translation>覆盖脚本中 torch.compile 调用的后端。</translation>
    </message>
    <message>
        <source>Pad the validation set to a multiple of world_size, as DistributedSampler does.</source>
        <translation>像 DistributedSampler 那样把验证集填充到 world_size 的整数倍。</translation>
    </message>
    <message>
        <source>Pad validation</source>
        <translation>补齐验证集</translation>
    </message>
    <message>
        <source>Per-rank seed</source>
        <translation>每个 rank 独立的随机种子</translation>
    </message>
    <message>
        <source>Precision</source>
        <translation>精度</translation>
    </message>
    <message>
        <source>Process group backend. auto selects NCCL if each rank has its own GPU, otherwise Gloo.</source>
        <translation>进程组后端。每个 rank 都有独立 GPU 时 auto 选择 NCCL，否则选择 Gloo。</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
    <message>
        <source>RNG seed for weight initialization, sample order, dropout and noise.</source>
        <translation>用于权重初始化、样本顺序、dropout 和噪声的随机种子。</translation>
    </message>
    <message>
        <source>Rank-invariant batches</source>
        <translation>批次与 rank 数无关</translation>
    </message>
    <message>
        <source>Ranks</source>
        <translation>Rank 数</translation>
    </message>
    <message>
        <source>Record tensor fingerprints that locate a divergence by step, phase, module and rank.</source>
        <translation>记录张量指纹，以便把分歧定位到步、阶段、模块和 rank。</translation>
    </message>
    <message>
        <source>Reduce logged metrics across all ranks; otherwise only rank 0 is logged.</source>
        <translation>跨所有 rank 归约记录的指标；否则只记录 rank 0。</translation>
    </message>
    <message>
        <source>Replaces or adds the script&apos;s argument NAME.</source>
        <translation>替换或添加脚本的参数 NAME。</translation>
    </message>
    <message>
        <source>Reshuffle each epoch</source>
        <translation>每个 epoch 重新打乱</translation>
    </message>
    <message>
        <source>SGD&apos;s momentum, or Adam&apos;s first beta.</source>
        <translation>SGD 的动量，或 Adam 的第一个 beta。</translation>
    </message>
    <message>
        <source>Schedule</source>
        <translation>学习率调度</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>随机种子</translation>
    </message>
    <message>
        <source>Sets the environment variable NAME for the training processes.</source>
        <translation>为训练进程设置环境变量 NAME。</translation>
    </message>
    <message>
        <source>Sets the variable NAME for the training processes.</source>
        <translation>为训练进程设置变量 NAME。</translation>
    </message>
    <message>
        <source>Setting &quot;%1&quot; has no value. Use NAME=VALUE.</source>
        <translation>设置“%1”没有值。请使用 NAME=VALUE。</translation>
    </message>
    <message>
        <source>Shuffle</source>
        <translation>打乱数据</translation>
    </message>
    <message>
        <source>Shuffle the training samples.</source>
        <translation>打乱训练样本。</translation>
    </message>
    <message>
        <source>Size of a DDP gradient bucket for all-reduce, in megabytes.</source>
        <translation>DDP 用于 all-reduce 的梯度桶大小（MB）。</translation>
    </message>
    <message>
        <source>Sizes</source>
        <translation>模型尺寸</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>步数</translation>
    </message>
    <message>
        <source>Steps to trace in full</source>
        <translation>完整追踪的步</translation>
    </message>
    <message>
        <source>Synchronize batch norm</source>
        <translation>同步批归一化</translation>
    </message>
    <message>
        <source>Synchronize metrics</source>
        <translation>同步指标</translation>
    </message>
    <message>
        <source>TF32</source>
        <translation>TF32</translation>
    </message>
    <message>
        <source>The optimizer&apos;s base learning rate.</source>
        <translation>优化器的基础学习率。</translation>
    </message>
    <message>
        <source>Threads</source>
        <translation>线程数</translation>
    </message>
    <message>
        <source>Time steps after which the recurrent state is detached. 0 disables truncation.</source>
        <translation>经过多少时间步后分离循环状态。0 表示不截断。</translation>
    </message>
    <message>
        <source>Trace</source>
        <translation>追踪</translation>
    </message>
    <message>
        <source>Trace compiled code</source>
        <translation>追踪已编译代码</translation>
    </message>
    <message>
        <source>Trace the modules inside torch.compile regions. This changes operator fusion.</source>
        <translation>追踪 torch.compile 区域内的模块。这会改变算子融合。</translation>
    </message>
    <message>
        <source>Truncate backpropagation</source>
        <translation>截断反向传播</translation>
    </message>
    <message>
        <source>Unknown setting &quot;%1&quot;. Available settings: %2, env.NAME, arg.NAME.</source>
        <translation>未知设置“%1”。可用设置：%2、env.NAME、arg.NAME。</translation>
    </message>
    <message>
        <source>Use only bitwise reproducible algorithms.</source>
        <translation>只使用可逐位复现的算法。</translation>
    </message>
    <message>
        <source>Use the same sample order for every world_size; otherwise a single rank shuffles as DataLoader does.</source>
        <translation>对任意 world_size 使用相同的样本顺序；否则单个 rank 按 DataLoader 的方式打乱。</translation>
    </message>
    <message>
        <source>Validation interval in steps; the last step is also validated. 0 disables validation.</source>
        <translation>验证间隔（步）；最后一步也会验证。0 表示不验证。</translation>
    </message>
    <message>
        <source>Weight decay</source>
        <translation>权重衰减</translation>
    </message>
    <message>
        <source>auto selects a GPU if one is available.</source>
        <translation>auto 会在有 GPU 时选择 GPU。</translation>
    </message>
    <message>
        <source>bf16 and fp16 use autocast; fp16 also uses loss scaling. A command accepts only fp32, which disables autocast and 16-bit casts.</source>
        <translation>bf16 和 fp16 使用 autocast；fp16 还使用损失缩放。命令只接受 fp32，它会禁用 autocast 和 16 位类型转换。</translation>
    </message>
    <message>
        <source>both</source>
        <translation>两者</translation>
    </message>
    <message>
        <source>commands</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>default overrides</source>
        <translation>覆盖的默认值</translation>
    </message>
    <message>
        <source>description</source>
        <translation>说明</translation>
    </message>
    <message>
        <source>model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>recipe</source>
        <translation>配方</translation>
    </message>
    <message>
        <source>recipe default</source>
        <translation>配方默认值</translation>
    </message>
    <message>
        <source>recipes</source>
        <translation>配方</translation>
    </message>
    <message>
        <source>scope</source>
        <translation>适用范围</translation>
    </message>
    <message>
        <source>setting</source>
        <translation>设置</translation>
    </message>
</context>
<context>
    <name>Status</name>
    <message>
        <source>cancelled</source>
        <translation>已取消</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>finished</source>
        <translation>已完成</translation>
    </message>
    <message>
        <source>imported</source>
        <translation>已导入</translation>
    </message>
    <message>
        <source>running</source>
        <translation>运行中</translation>
    </message>
</context>
<context>
    <name>Terminal</name>
    <message>
        <source>&quot;%1&quot; and &quot;%2&quot; both resolve to run &quot;%3&quot; from %4. A directory name refers to the directory&apos;s current contents.</source>
        <translation>“%1”和“%2”都解析为来自 %4 的运行“%3”。目录名指的是该目录当前的内容。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is neither a command nor a file or directory. See &quot;rundiff --help&quot;.</source>
        <translation>“%1”既不是命令，也不是文件或目录。请参阅“rundiff --help”。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is neither a run in %2 nor a file or directory. See &quot;rundiff list&quot;.</source>
        <translation>“%1”既不是 %2 中的运行，也不是文件或目录。请参阅“rundiff list”。</translation>
    </message>
    <message>
        <source>%1 contains %2 attempts. Using the latest, &quot;%3&quot;.</source>
        <translation>%1 包含 %2 次尝试。使用最新的一次，即“%3”。</translation>
    </message>
    <message>
        <source>%1 contains %2 runs, such as &quot;%3&quot; and &quot;%4&quot;. Specify one of them.</source>
        <translation>%1 包含 %2 个运行，例如“%3”和“%4”。请指定其中一个。</translation>
    </message>
    <message>
        <source>%1 could not be imported.</source>
        <translation>无法导入 %1。</translation>
    </message>
    <message>
        <source>%1 could not be imported. To use the stored run with that name, rename it or change the working directory.</source>
        <translation>无法导入 %1。若要使用同名的已保存运行，请将其重命名或更改工作目录。</translation>
    </message>
    <message numerus="yes">
        <source>%1 failed after %n step(s), which are kept. %2</source>
        <translation>
            <numerusform>%1 在 %n 步后失败，这些步已保留。%2</numerusform>
        </translation>
    </message>
    <message>
        <source>%1 finished without logging a metric.</source>
        <translation>%1 已完成，但未记录任何指标。</translation>
    </message>
    <message>
        <source>%1 finished: %2</source>
        <translation>%1 已完成：%2</translation>
    </message>
    <message>
        <source>%1 has no runs yet. Try &quot;rundiff import DIR&quot; or &quot;rundiff train lenet&quot;.</source>
        <translation>%1 中还没有运行。请尝试“rundiff import DIR”或“rundiff train lenet”。</translation>
    </message>
    <message>
        <source>%1 is still running. Stop it first.</source>
        <translation>%1 仍在运行。请先停止它。</translation>
    </message>
    <message numerus="yes">
        <source>%1 was cancelled after %n step(s), which are kept.</source>
        <translation>
            <numerusform>%1 在 %n 步后被取消，这些步已保留。</numerusform>
        </translation>
    </message>
    <message>
        <source>%1, %2 s left</source>
        <translation>%1，剩余 %2 秒</translation>
    </message>
    <message>
        <source>%1: %2/%3</source>
        <translation>%1：%2/%3</translation>
    </message>
    <message>
        <source>(counted)</source>
        <translation>（按序计数）</translation>
    </message>
    <message>
        <source>A run named &quot;%1&quot; already exists. Choose another --name.</source>
        <translation>名为“%1”的运行已存在。请换一个 --name。</translation>
    </message>
    <message>
        <source>AXIS</source>
        <translation>横轴</translation>
    </message>
    <message>
        <source>Allow it?</source>
        <translation>是否允许？</translation>
    </message>
    <message>
        <source>An untrusted run would execute:</source>
        <translation>不受信任的运行将执行：</translation>
    </message>
    <message>
        <source>Cannot open the window: DISPLAY and WAYLAND_DISPLAY are not set. See &quot;rundiff --help&quot; for commands that need no display.</source>
        <translation>无法打开窗口：未设置 DISPLAY 和 WAYLAND_DISPLAY。无需显示器的命令请参阅“rundiff --help”。</translation>
    </message>
    <message>
        <source>Cannot start %1: %2</source>
        <translation>无法启动 %1：%2</translation>
    </message>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>无法写入 %1：%2</translation>
    </message>
    <message>
        <source>Cannot write the complete result to standard output.</source>
        <translation>无法将完整结果写入标准输出。</translation>
    </message>
    <message>
        <source>Command output: %1</source>
        <translation>命令输出：%1</translation>
    </message>
    <message>
        <source>Deleted runs are kept in %1 for a week. To restore one, import its file.</source>
        <translation>已删除的运行会在 %1 中保留一周。导入其文件即可恢复。</translation>
    </message>
    <message>
        <source>FIRST</source>
        <translation>首个</translation>
    </message>
    <message>
        <source>Importing: %1%</source>
        <translation>正在导入：%1%</translation>
    </message>
    <message>
        <source>Invalid --pair &quot;%2&quot;: expected A=B, where A is a metric of %1 and B a metric of the other run.</source>
        <translation>--pair“%2”无效：应为 A=B，其中 A 是 %1 的指标，B 是另一个运行的指标。</translation>
    </message>
    <message>
        <source>Invalid --unset &quot;%1&quot;: expected a setting name such as arg.NAME or env.NAME.</source>
        <translation>--unset“%1”无效：应为设置名称，例如 arg.NAME 或 env.NAME。</translation>
    </message>
    <message>
        <source>LAST</source>
        <translation>末个</translation>
    </message>
    <message>
        <source>LAST STEP</source>
        <translation>最后一步</translation>
    </message>
    <message>
        <source>METRIC</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>METRICS</source>
        <translation>指标数</translation>
    </message>
    <message>
        <source>NAME</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Overwrite them?</source>
        <translation>是否覆盖？</translation>
    </message>
    <message>
        <source>POINTS</source>
        <translation>点数</translation>
    </message>
    <message>
        <source>RUN is required: rundiff rerun RUN --set K=V [-- COMMAND...]</source>
        <translation>必须指定 RUN：rundiff rerun RUN --set K=V [-- COMMAND...]</translation>
    </message>
    <message>
        <source>Rank logs: %1</source>
        <translation>各 rank 的日志：%1</translation>
    </message>
    <message>
        <source>Recording into the workspace %1 instead.</source>
        <translation>改为录制到工作区 %1。</translation>
    </message>
    <message>
        <source>Run &quot;%1&quot; does not exist in workspace %2. See &quot;rundiff list&quot;.</source>
        <translation>工作区 %2 中不存在运行“%1”。请参阅“rundiff list”。</translation>
    </message>
    <message>
        <source>SAMPLE</source>
        <translation>示例</translation>
    </message>
    <message>
        <source>STATUS</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Secret %1 was set for the baseline, but is not set now.</source>
        <translation>基线设置了密钥 %1，但现在未设置。</translation>
    </message>
    <message>
        <source>The bisection was interrupted. Run the same command to resume it.</source>
        <translation>二分排查已中断。再次执行同一命令即可继续。</translation>
    </message>
    <message>
        <source>The command must follow &quot;--&quot;: rundiff record -- python train.py</source>
        <translation>请在命令前加上“--”：rundiff record -- python train.py</translation>
    </message>
    <message>
        <source>The import was cancelled. Number of runs stored: %1.</source>
        <translation>导入已取消。已保存的运行数：%1。</translation>
    </message>
    <message>
        <source>The report has no charts: %1</source>
        <translation>报告中没有图表：%1</translation>
    </message>
    <message>
        <source>The rerun will probably overwrite these baseline files:</source>
        <translation>重跑很可能会覆盖基线的以下文件：</translation>
    </message>
    <message>
        <source>To see the evidence, run: %1</source>
        <translation>查看证据：%1</translation>
    </message>
    <message>
        <source>Try: %1</source>
        <translation>可以尝试：%1</translation>
    </message>
    <message>
        <source>Value of secret %1 (Enter to skip):</source>
        <translation>密钥 %1 的值（按 Enter 跳过）：</translation>
    </message>
    <message>
        <source>Value of secret %1:</source>
        <translation>密钥 %1 的值：</translation>
    </message>
    <message>
        <source>Wrote %1. With it, tensors.pt holds that module&apos;s weights and inputs, and nothing else of the model or the data.</source>
        <translation>已写入 %1。随附的 tensors.pt 包含该模块的权重和输入，不含模型或数据的其他内容。</translation>
    </message>
    <message>
        <source>bisect requires a baseline and a diverging run, or a baseline and --python with a list of interpreters.</source>
        <translation>bisect 需要基线和一个有分歧的运行，或者基线和带解释器列表的 --python。</translation>
    </message>
    <message>
        <source>compare requires a second RUN, or a group of runs after --vs.</source>
        <translation>compare 需要第二个 RUN，或在 --vs 之后给出一组运行。</translation>
    </message>
    <message>
        <source>error: %1</source>
        <translation>错误：%1</translation>
    </message>
    <message>
        <source>export requires either RUN arguments or --all.</source>
        <translation>export 需要 RUN 参数或 --all，二者择一。</translation>
    </message>
    <message>
        <source>replay requires two runs. For one run, use rundiff check --replay RUN.</source>
        <translation>replay 需要两次运行。对于单次运行，请使用 rundiff check --replay RUN。</translation>
    </message>
    <message>
        <source>unreadable</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>warning: %1</source>
        <translation>警告：%1</translation>
    </message>
</context>
<context>
    <name>Verdict</name>
    <message>
        <source>%1 (%2 times the steps)</source>
        <translation>%1（步数为 %2 倍）</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1（%2）</translation>
    </message>
    <message>
        <source>%1 does not log %2.</source>
        <translation>%1 没有记录 %2。</translation>
    </message>
    <message>
        <source>%1 evaluates %2 samples and %3 evaluates %4</source>
        <translation>%1 评估了 %2 个样本，而 %3 评估了 %4 个</translation>
    </message>
    <message>
        <source>%1 failed after step %2.</source>
        <translation>%1 在第 %2 步之后失败。</translation>
    </message>
    <message>
        <source>%1 has a loss spike at step %2: %3 rises from %4 to %5 and then recovers.</source>
        <translation>%1 在第 %2 步出现损失尖峰：%3 从 %4 升至 %5，随后恢复。</translation>
    </message>
    <message>
        <source>%1 has no value of %2, which %3 logs.</source>
        <translation>%1 没有 %2 的值，而 %3 记录了它。</translation>
    </message>
    <message>
        <source>%1 higher</source>
        <translation>高 %1</translation>
    </message>
    <message>
        <source>%1 is %2 in %3 and %4 in %5</source>
        <translation>%1 在 %3 中为 %2，在 %5 中为 %4</translation>
    </message>
    <message>
        <source>%1 is NaN or infinite in %2 from step %3 on.</source>
        <translation>%1 在 %2 中从第 %3 步起为 NaN 或无穷大。</translation>
    </message>
    <message>
        <source>%1 is NaN or infinite in %2 from step %3 to %4.</source>
        <translation>%1 在 %2 中从第 %3 步到第 %4 步为 NaN 或无穷大。</translation>
    </message>
    <message>
        <source>%1 is an outlier: its last-quarter mean of %2 is %3 vs. %4 for the other seeds of its group.</source>
        <translation>%1 是离群值：其 %2 在最后四分之一的均值为 %3，而同组其他种子为 %4。</translation>
    </message>
    <message>
        <source>%1 is still running, at step %2.</source>
        <translation>%1 仍在运行，当前为第 %2 步。</translation>
    </message>
    <message>
        <source>%1 is tied to another parameter in only one run</source>
        <translation>%1 只在一个运行中与另一个参数绑定</translation>
    </message>
    <message>
        <source>%1 logged no metrics.</source>
        <translation>%1 没有记录任何指标。</translation>
    </message>
    <message>
        <source>%1 lower</source>
        <translation>低 %1</translation>
    </message>
    <message>
        <source>%1 omitted as unlikely to matter, such as paths; --json lists all</source>
        <translation>已省略 %1 项不太可能有影响的差异（如路径）；--json 会全部列出</translation>
    </message>
    <message>
        <source>%1 repeats the batches of its first epoch</source>
        <translation>%1 重复了第一个 epoch 的批次</translation>
    </message>
    <message>
        <source>%1 stopped early at step %2, before the training length set by %3.</source>
        <translation>%1 在第 %2 步停止，远早于 %3 设定的上限。</translation>
    </message>
    <message>
        <source>%1 stops at step %2 and %3 at step %4, although their step and epoch limits do not explain the difference.</source>
        <translation>%1 在第 %2 步停止，%3 在第 %4 步停止，且没有步数或轮数设置可以解释这一点。</translation>
    </message>
    <message>
        <source>%1 stops early, at step %2; %3 continues to step %4.</source>
        <translation>%1 在第 %2 步提前停止；%3 持续到第 %4 步。</translation>
    </message>
    <message>
        <source>%1 stops logging %2 at step %3, and %4 logs it up to step %5.</source>
        <translation>%1 记录 %2 只到第 %3 步，而 %4 记录到第 %5 步。</translation>
    </message>
    <message>
        <source>%1 was cancelled after step %2.</source>
        <translation>%1 在第 %2 步之后被取消。</translation>
    </message>
    <message>
        <source>%1 was not compared, since the runs log it at different steps.</source>
        <translation>未比较 %1，因为各运行在不同的步记录它。</translation>
    </message>
    <message>
        <source>%1 worsens from %2 to %3 in %4 after step %5, where the baseline ends.</source>
        <translation>在基线结束的第 %5 步之后，%1 在 %4 中从 %2 恶化到 %3。</translation>
    </message>
    <message>
        <source>%1, %2 seed SDs</source>
        <translation>%1，%2 个种子标准差</translation>
    </message>
    <message>
        <source>%1, on rank %2</source>
        <translation>%1（rank %2）</translation>
    </message>
    <message>
        <source>%3 %6: final %1 is %2 vs. %4 in %5.</source>
        <translation>%3 %6：%1 的最终值为 %2，而 %5 中为 %4。</translation>
    </message>
    <message>
        <source>(informational)</source>
        <translation>（仅供参考）</translation>
    </message>
    <message>
        <source>(none)</source>
        <translation>（无）</translation>
    </message>
    <message>
        <source>Additional missing-evidence entries, listed by --json: %1.</source>
        <translation>其余缺失证据条目（可用 --json 列出）：%1。</translation>
    </message>
    <message>
        <source>At step %1, %2 is %3 in %4 and %5 in %6. That is a bug unless the script derives the value from evaluation results.</source>
        <translation>在第 %1 步，%2 在 %4 中为 %3，在 %6 中为 %5。除非脚本根据评估结果得出该值，否则这是一个缺陷。</translation>
    </message>
    <message>
        <source>Causes</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Check how the script sets this option.</source>
        <translation>请检查脚本如何设置此选项。</translation>
    </message>
    <message>
        <source>Compare a run that finished.</source>
        <translation>请比较已完成的运行。</translation>
    </message>
    <message>
        <source>Compare again after the run has finished.</source>
        <translation>请在它完成后再次比较。</translation>
    </message>
    <message>
        <source>Compare complete runs. If one side is shorter by design, make it the baseline.</source>
        <translation>请比较完整的运行。如果某一侧有意更短，请将其设为基线。</translation>
    </message>
    <message>
        <source>Compare several seeds of each, or both runs in float32.</source>
        <translation>请各用多个种子进行比较，或在 float32 下比较两个运行。</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>差异</translation>
    </message>
    <message>
        <source>Diverged at about step %1 (between %2 and %3), in %4.</source>
        <translation>%4 约在第 %1 步（%2 到 %3 之间）出现分歧。</translation>
    </message>
    <message>
        <source>Diverged at step %1, %2: %3.</source>
        <translation>第 %1 步出现分歧，%2：%3。</translation>
    </message>
    <message>
        <source>Diverged at step %1, where %2 becomes NaN or blows up in one run.</source>
        <translation>在第 %1 步出现分歧，%2 在一个运行中变为 NaN 或发散。</translation>
    </message>
    <message>
        <source>Diverged at step %1: %2 %3</source>
        <translation>在第 %1 步出现分歧：%2%3</translation>
    </message>
    <message>
        <source>Diverged at step %1: %2.</source>
        <translation>第 %1 步出现分歧：%2。</translation>
    </message>
    <message>
        <source>Diverged by step %1, in %2.</source>
        <translation>%2 最迟在第 %1 步出现分歧。</translation>
    </message>
    <message>
        <source>Diverged in the step counter: %1 logs the values of %2 at different steps. After aligning the steps, %3 matches within rounding error up to step %4.</source>
        <translation>步数计数器出现分歧：%1 在不同的步记录了 %2 的值。对齐步数后，%3 直到第 %4 步都在舍入误差内一致。</translation>
    </message>
    <message>
        <source>Error origins</source>
        <translation>误差来源</translation>
    </message>
    <message>
        <source>Excluded from the statistics as incomplete: %1.</source>
        <translation>因不完整而未计入统计：%1。</translation>
    </message>
    <message>
        <source>Faults on both sides</source>
        <translation>两侧共有的问题</translation>
    </message>
    <message>
        <source>Final %1 is %2 in %3 vs. %4 in %5.</source>
        <translation>%1 的最终值在 %3 中为 %2，在 %5 中为 %4。</translation>
    </message>
    <message>
        <source>From step %1 the runs use different random numbers, first %2, so later tensors are not compared.</source>
        <translation>从第 %1 步起两个运行使用的随机数不同，最早%2，因此之后的张量不再比较。</translation>
    </message>
    <message>
        <source>From step %1, %2 of %3 is %4 in %5 and %6 in %7, and rounding error in the module&apos;s inputs hides the effect.</source>
        <translation>从第 %1 步起，%3的 %2 在 %5 中为 %4，在 %7 中为 %6，而该模块输入中的舍入误差掩盖了其影响。</translation>
    </message>
    <message>
        <source>Further origins, listed by --json: %1.</source>
        <translation>其余来源的数量（可用 --json 列出）：%1。</translation>
    </message>
    <message>
        <source>Identical: every traced tensor of %1 and %2 is bitwise identical up to step %3.</source>
        <translation>完全相同：%1 和 %2 的每个被追踪的张量直到第 %3 步都逐位相同。</translation>
    </message>
    <message>
        <source>Identical: the compared metrics of %1 and %2 are bitwise identical up to step %3.</source>
        <translation>完全相同：%1 和 %2 被比较的指标直到第 %3 步都逐位相同。</translation>
    </message>
    <message>
        <source>Identical: the compared metrics of %1 and %2 match to all logged digits up to step %3.</source>
        <translation>完全相同：%1 和 %2 被比较的指标直到第 %3 步在所有已记录的位数上都一致。</translation>
    </message>
    <message>
        <source>If the metric has a different name in that run, use --pair; otherwise select the metrics to compare with rundiff compare --metric.</source>
        <translation>如果该指标在那个运行中名称不同，请使用 --pair；否则请用 rundiff compare --metric 选择要比较的指标。</translation>
    </message>
    <message>
        <source>Inspect the outlier run, or exclude it from its group.</source>
        <translation>请排查该运行，或将其从所在组中排除。</translation>
    </message>
    <message>
        <source>Log the metric at the same steps, or select the other metrics with rundiff compare --metric.</source>
        <translation>请在相同的步记录它，或用 rundiff compare --metric 选择其他指标。</translation>
    </message>
    <message>
        <source>Metrics</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>No fault found in the curves of %1. It has no trace, so its ranks, data and gradients were not checked.</source>
        <translation>%1 的曲线中未发现问题。它没有追踪，因此未检查其 rank、数据和梯度。</translation>
    </message>
    <message>
        <source>No fault found in the curves or the trace of %1.</source>
        <translation>%1 的曲线和追踪中均未发现问题。</translation>
    </message>
    <message>
        <source>Noise: the difference between the groups is within seed variance, and a final difference above %1 is ruled out.</source>
        <translation>噪声：两组之间的差异在种子方差范围内，可以排除大于 %1 的最终差异。</translation>
    </message>
    <message>
        <source>Not compared, because the runs do not log them at the same steps: %1.</source>
        <translation>以下指标未比较，因为各运行记录它们的步不同：%1。</translation>
    </message>
    <message>
        <source>Not traced: %1</source>
        <translation>未追踪：%1</translation>
    </message>
    <message>
        <source>Replay</source>
        <translation>重放</translation>
    </message>
    <message>
        <source>Rerun with --lockstep to check every step.</source>
        <translation>请用 --lockstep 重跑以逐步检查。</translation>
    </message>
    <message>
        <source>Rerun with --lockstep to verify the remaining steps.</source>
        <translation>请用 --lockstep 重跑以验证。</translation>
    </message>
    <message>
        <source>Rounding only: %1 and %2 match within rounding error at every step up to %3.</source>
        <translation>仅舍入误差：%1 和 %2 直到第 %3 步的每一步都在舍入误差内一致。</translation>
    </message>
    <message>
        <source>Rounding only: %1 and %2 match within rounding error up to step %3, and within step-to-step noise after that.</source>
        <translation>仅舍入误差：%1 和 %2 直到第 %3 步都在舍入误差内一致，此后的差异在逐步噪声范围内。</translation>
    </message>
    <message>
        <source>Rounding only: the traced tensors of %1 and %2 match within rounding error at every step up to %3.</source>
        <translation>仅舍入误差：%1 和 %2 被追踪的张量直到第 %3 步的每一步都在舍入误差内一致。</translation>
    </message>
    <message>
        <source>Rounding only: the traced tensors of %1 and %2 match within rounding error up to step %3, and their curves match within step-to-step noise after that.</source>
        <translation>仅舍入误差：%1 和 %2 被追踪的张量直到第 %3 步都在舍入误差内一致，此后曲线的差异在逐步噪声范围内。</translation>
    </message>
    <message>
        <source>Step %1 has only per-phase summaries. To find the module, rerun both runs with trace_steps=%1:%1.</source>
        <translation>第 %1 步只有各阶段的汇总数据。要找到具体模块，请用 trace_steps=%1:%1 重跑两个运行。</translation>
    </message>
    <message>
        <source>Step %1, %2: relative error %3, a fault.</source>
        <translation>第 %1 步，%2：相对误差 %3，属于故障。</translation>
    </message>
    <message>
        <source>Step %1, %2: relative error %3, which does not propagate.</source>
        <translation>第 %1 步，%2：相对误差 %3，未向后续传播。</translation>
    </message>
    <message>
        <source>Step %1, %2: relative error %3, which propagates.</source>
        <translation>第 %1 步，%2：相对误差 %3，向后续传播。</translation>
    </message>
    <message>
        <source>Suggested reruns</source>
        <translation>建议的重跑</translation>
    </message>
    <message>
        <source>That rules out a relative error above %1 in any traced activation or activation gradient in steps 0 to %2.</source>
        <translation>这排除了第 0 至 %2 步中任何被追踪的激活值或激活梯度存在高于 %1 的相对误差。</translation>
    </message>
    <message>
        <source>The difference appears too early to distinguish a bug from rounding error or a different RNG state. Trace both runs with rundiff record, or compare several seeds of each.</source>
        <translation>出现得太早，无法区分是缺陷、舍入误差还是 RNG 状态不同。请用 rundiff record 追踪两个运行，或各比较多个种子。</translation>
    </message>
    <message>
        <source>The difference exceeds typical seed variance, but one seed per configuration cannot exclude seed variance.</source>
        <translation>该差异超过了典型的种子方差，但每侧只有一个运行，无法将其排除。</translation>
    </message>
    <message>
        <source>The evaluations were not compared, since their samples, RNG states or steps differ.</source>
        <translation>未比较评估结果，因为其样本、RNG 状态或步数不同。</translation>
    </message>
    <message>
        <source>The inside of %1 is not traced in both runs, so the fault may be in any of its submodules.</source>
        <translation>%1的内部未在两个运行中都被追踪，因此故障可能位于其任一子模块。</translation>
    </message>
    <message>
        <source>The last-quarter mean is %1 (%2) vs. %3.</source>
        <translation>最后四分之一的均值为 %1（%2）对 %3。</translation>
    </message>
    <message>
        <source>The last-quarter mean is %6 vs. %7, a difference of %1 seed standard deviations (SD %2, %3 vs. %4 seeds, p = %5).</source>
        <translation>最后四分之一的均值为 %6 对 %7，相差 %1 个种子标准差（标准差 %2，%3 对 %4 个种子，p = %5）。</translation>
    </message>
    <message>
        <source>The runs have different lengths and are compared up to step %1; the longest continues to step %2.</source>
        <translation>各运行长度不同，比较到第 %1 步为止；最长的持续到第 %2 步。</translation>
    </message>
    <message>
        <source>The runs share no loss or quality metric, so the verdict is based on unrecognized metrics: %1. Select different ones with rundiff compare --metric.</source>
        <translation>两个运行没有共同的损失或质量指标，因此结论基于未识别的指标：%1。可用 rundiff compare --metric 选择其他指标。</translation>
    </message>
    <message>
        <source>The runs share no values before step %1.</source>
        <translation>第 %1 步之前，这些运行没有共同的值。</translation>
    </message>
    <message>
        <source>The step-to-step noise of %1 is up to %2 times as large in %3 as in %4.</source>
        <translation>%1 的逐步噪声在 %3 中最高达到 %4 中的 %2 倍。</translation>
    </message>
    <message>
        <source>The trace of %1 is incomplete and may miss a difference. %2</source>
        <translation>%1 的追踪不完整，可能遗漏差异。%2</translation>
    </message>
    <message>
        <source>To compare only logged metrics, use rundiff compare --metric.</source>
        <translation>若只需基于曲线的结论，请用 rundiff compare --metric 选择曲线。</translation>
    </message>
    <message>
        <source>To exclude this metric, select the others with rundiff compare --metric.</source>
        <translation>若这符合预期，请用 rundiff compare --metric 选择其他指标。</translation>
    </message>
    <message>
        <source>Undecided: %1 %2</source>
        <translation>无法判定：%1%2</translation>
    </message>
    <message>
        <source>Undecided: %1 The available data shows no divergence. %2</source>
        <translation>无法判定：%1现有数据未显示分歧。%2</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 are bitwise identical before step %3, and then differ by about one unit of 16-bit rounding. A small change or another kernel can cause that. Compare both runs in float32.</source>
        <translation>无法判定：%1 和 %2 在第 %3 步之前逐位相同，此后相差约一个 16 位舍入单位。微小的改动或不同的内核都可能造成这种情况。请在 float32 下比较两个运行。</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 are bitwise identical until step %3 and drift apart from there. The cause may be a small change in the training or different floating-point rounding, for example after a move to other hardware.</source>
        <translation>无法判定：%1 和 %2 在第 %3 步之前逐位相同，此后逐渐偏离。原因可能是训练中的细微改动，也可能是浮点舍入不同，例如更换了硬件。</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 differ by more than typical rounding error from the first step, but no single operation introduces the error. %3</source>
        <translation>无法判定：%1 和 %2 从第一步起的差异就大于典型的舍入误差，但误差并非由某一个操作引入。%3</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 differ from the first step, so seed variance may explain the difference. Use the same seed and RNG state in both runs to find the first divergent step, or compare several seeds of each.</source>
        <translation>无法判定：%1 和 %2 从第一步起就不同，因此种子方差可能解释该差异。请让两个运行使用相同的种子和 RNG 状态以找到首个分歧步，或各比较多个种子。</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 have the same seed, but differ from step %3.</source>
        <translation>无法判定：%1 和 %2 的种子相同，但从第 %3 步起不同。</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 match at first, but differ from step %3.</source>
        <translation>无法判定：%1 和 %2 起初一致，但从第 %3 步起不同。</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 match within rounding error up to step %3 and then drift apart. Either accumulated rounding error or the changed settings or learning rate could explain that. Rerun %1 with one change at a time.</source>
        <translation>无法判定：%1 和 %2 直到第 %3 步都在舍入误差内一致，此后逐渐偏离。累积的舍入误差，或改动的设置和学习率，都可能造成这种情况。请每次只改一项来重跑 %1。</translation>
    </message>
    <message>
        <source>Undecided: %1 and %2 match within rounding error up to step %3, then drift apart by more than their step-to-step noise. Accumulated rounding error alone can cause that; compare several seeds of each to check.</source>
        <translation>无法判定：%1 和 %2 直到第 %3 步都在舍入误差内一致，此后的偏离超过了各自的逐步噪声。仅累积的舍入误差就可能造成这种情况；请各比较多个种子来验证。</translation>
    </message>
    <message>
        <source>Undecided: %2 and %3 use different random numbers from step %1, first %4, so seed variance may explain the difference.</source>
        <translation>无法判定：从第 %1 步起 %2 和 %3 使用的随机数不同，最早%4，因此种子方差可能解释该差异。</translation>
    </message>
    <message>
        <source>Undecided: at step %1, %2. That exceeds rounding error, but accumulated rounding error could explain it. Log every step of both runs at full precision, or trace them with rundiff record.</source>
        <translation>无法判定：在第 %1 步，%2。这超过了舍入误差，但累积的舍入误差也可能造成这种情况。请以完整精度记录两个运行的每一步，或用 rundiff record 追踪它们。</translation>
    </message>
    <message>
        <source>Undecided: from step %1, %2 and %3 differ in %4 (%5 phase) by more than rounding error usually explains, but too little to prove a fault. Compare both runs in float32.</source>
        <translation>无法判定：从第 %1 步起，%2 与 %3 在 %4（%5 阶段）的差异超出舍入误差通常能解释的范围，但不足以证明存在故障。请用 float32 比较这两次运行。</translation>
    </message>
    <message>
        <source>Undecided: seed variance may explain the difference, but a true difference of up to %1 is not ruled out. About %2 seeds per side are needed.</source>
        <translation>无法判定：种子方差可能解释该差异，但不能排除最大 %1 的真实差异。每侧约需 %2 个种子。</translation>
    </message>
    <message>
        <source>Undecided: the traced tensors of %1 and %2 match within 16-bit rounding error only up to step %3, and then drift too far to rule out a fault. %4</source>
        <translation>无法判定：%1 与 %2 的被追踪的张量仅在第 %3 步之前于 16 位舍入误差内一致，此后漂移过大，无法排除故障。%4</translation>
    </message>
    <message>
        <source>Undecided: the traced tensors of %1 and %2 match within rounding error up to step %3, then the runs drift apart by more than their step-to-step noise. Accumulated rounding error alone can cause that. %4</source>
        <translation>无法判定：%1 和 %2 被追踪的张量直到第 %3 步都在舍入误差内一致，此后的偏离超过了各自的逐步噪声。仅累积的舍入误差就可能造成这种情况。%4</translation>
    </message>
    <message>
        <source>Use a baseline with the same number of steps.</source>
        <translation>请与长度相同的基线比较。</translation>
    </message>
    <message>
        <source>Use the same evaluation data, RNG state and steps in both runs, or select a training metric with rundiff compare --metric.</source>
        <translation>请以相同方式评估两者，或用 rundiff compare --metric 选择一个训练指标。</translation>
    </message>
    <message>
        <source>Use the same value in both runs, or record both with the same kernels to measure its effect.</source>
        <translation>请在两个运行中使用相同的值，或用相同的内核记录两者以测量其影响。</translation>
    </message>
    <message>
        <source>converges to a better value</source>
        <translation>收敛到更好的值</translation>
    </message>
    <message>
        <source>converges to a worse value</source>
        <translation>收敛到更差的值</translation>
    </message>
    <message>
        <source>converges to the same value</source>
        <translation>收敛到相同的值</translation>
    </message>
    <message>
        <source>converges to the same value faster</source>
        <translation>收敛到相同的值，且更快</translation>
    </message>
    <message>
        <source>converges to the same value more slowly</source>
        <translation>收敛到相同的值，但更慢</translation>
    </message>
    <message>
        <source>diverged</source>
        <translation>有分歧</translation>
    </message>
    <message>
        <source>diverged at about step %1</source>
        <translation>约第 %1 步出现分歧</translation>
    </message>
    <message>
        <source>diverged at step %1</source>
        <translation>第 %1 步出现分歧</translation>
    </message>
    <message>
        <source>equal</source>
        <translation>相等</translation>
    </message>
    <message>
        <source>identical</source>
        <translation>完全相同</translation>
    </message>
    <message>
        <source>in the backward pass</source>
        <translation>位于反向传播</translation>
    </message>
    <message>
        <source>in the backward pass of %1</source>
        <translation>位于 %1 的反向传播</translation>
    </message>
    <message>
        <source>in the evaluation</source>
        <translation>位于评估</translation>
    </message>
    <message>
        <source>in the evaluation of %1</source>
        <translation>位于 %1 的评估</translation>
    </message>
    <message>
        <source>in the forward pass</source>
        <translation>位于前向传播</translation>
    </message>
    <message>
        <source>in the forward pass of %1</source>
        <translation>位于 %1 的前向传播</translation>
    </message>
    <message>
        <source>in the gradient of %1 passed to the optimizer</source>
        <translation>位于传给优化器的 %1 的梯度</translation>
    </message>
    <message>
        <source>in the gradients passed to the optimizer</source>
        <translation>位于传给优化器的梯度</translation>
    </message>
    <message>
        <source>in the initial weights</source>
        <translation>位于初始权重</translation>
    </message>
    <message>
        <source>in the initial weights of %1</source>
        <translation>位于 %1 的初始权重</translation>
    </message>
    <message>
        <source>in the input data</source>
        <translation>位于输入数据</translation>
    </message>
    <message>
        <source>in the input data of %1</source>
        <translation>位于 %1 的输入数据</translation>
    </message>
    <message>
        <source>in the logged metrics</source>
        <translation>位于记录的指标</translation>
    </message>
    <message>
        <source>in the logged metrics of %1</source>
        <translation>位于 %1 记录的指标</translation>
    </message>
    <message>
        <source>in the optimizer step</source>
        <translation>位于优化器更新</translation>
    </message>
    <message>
        <source>in the optimizer step of %1</source>
        <translation>位于 %1 的优化器更新</translation>
    </message>
    <message>
        <source>is better, but the baseline has not converged</source>
        <translation>较好，但基线尚未收敛</translation>
    </message>
    <message>
        <source>is worse, but has not converged</source>
        <translation>较差，但尚未收敛</translation>
    </message>
    <message>
        <source>last-quarter mean %1 → %2 (%3)</source>
        <translation>最后四分之一均值 %1 → %2（%3）</translation>
    </message>
    <message>
        <source>last-quarter mean %1 → %2 (%3), %4</source>
        <translation>最后四分之一均值 %1 → %2（%3），%4</translation>
    </message>
    <message>
        <source>mean %1 → %2</source>
        <translation>均值 %1 → %2</translation>
    </message>
    <message>
        <source>noise</source>
        <translation>噪声</translation>
    </message>
    <message>
        <source>relative error %3 between %1 and %2</source>
        <translation>%1 与 %2 之间的相对误差为 %3</translation>
    </message>
    <message>
        <source>relative error %3 between %1 and %2, up from %4 in its inputs</source>
        <translation>%1 与 %2 之间的相对误差为 %3，而其输入为 %4</translation>
    </message>
    <message>
        <source>rounding</source>
        <translation>舍入误差</translation>
    </message>
    <message>
        <source>the global batch size is %1 in %2 and %3 in %4</source>
        <translation>全局批次大小在 %2 中为 %1，在 %4 中为 %3</translation>
    </message>
    <message>
        <source>the module is in training mode only in %1</source>
        <translation>该模块仅在 %1 中处于训练模式</translation>
    </message>
    <message>
        <source>the ranks of %1 apply different gradients</source>
        <translation>%1 的各 rank 应用了不同的梯度</translation>
    </message>
    <message>
        <source>the ranks of %1 have the same RNG state</source>
        <translation>%1 的各 rank 具有相同的 RNG 状态</translation>
    </message>
    <message>
        <source>the ranks of %1 train on the same batches</source>
        <translation>%1 的各 rank 在相同的批次上训练</translation>
    </message>
    <message>
        <source>the tensor contains NaN or infinity in only one run</source>
        <translation>该张量只在一个运行中含有 NaN 或无穷大</translation>
    </message>
    <message>
        <source>the tensor is %1 times as large in %2 as in %3</source>
        <translation>该张量在 %2 中是 %3 中的 %1 倍</translation>
    </message>
    <message>
        <source>the tensor is zero only in %1</source>
        <translation>该张量仅在 %1 中为零</translation>
    </message>
    <message>
        <source>the training is equivalent, but %1 is %2 in %3 and %4 in %5</source>
        <translation>训练是等价的，但 %1 在 %3 中为 %2，在 %5 中为 %4</translation>
    </message>
    <message>
        <source>undecided</source>
        <translation>无法判定</translation>
    </message>
</context>
<context>
    <name>Welcome</name>
    <message>
        <source>Find where two training runs diverge</source>
        <translation>找出两次训练从何处开始出现分歧</translation>
    </message>
    <message>
        <source>Or drop log directories and files here to import their runs.</source>
        <translation>也可以把目录和文件拖到这里，Rundiff 会找出其中的运行。</translation>
    </message>
    <message>
        <source>Trains three small runs on this machine, in a few seconds:
a baseline, an identical rerun, and a rerun that diverges.</source>
        <translation>用几秒钟在本机训练三个小型运行：
一个基线、一个完全相同的重跑，以及一个出现分歧的重跑。</translation>
    </message>
</context>
<context>
    <name>cluster.connecting</name>
    <message>
        <source>Waiting for the rendezvous of all ranks at %1:%2.</source>
        <translation>正在等待所有 rank 在 %1:%2 会合。</translation>
    </message>
</context>
<context>
    <name>cluster.invalid_variable</name>
    <message>
        <source>The environment variable %1 must be an integer from %2 to %3, not &quot;%4&quot;.</source>
        <translation>环境变量 %1 必须是 %2 到 %3 之间的整数，而不是“%4”。</translation>
    </message>
</context>
<context>
    <name>cluster.listen_failed</name>
    <message>
        <source>Cannot listen on port %1: %2. Set MASTER_PORT to a free port.</source>
        <translation>无法监听端口 %1：%2。请将 MASTER_PORT 设为空闲端口。</translation>
    </message>
</context>
<context>
    <name>cluster.no_rendezvous_address</name>
    <message>
        <source>No rendezvous address for the %1 ranks: set MASTER_ADDR or pass --rendezvous.</source>
        <translation>%1 个 rank 没有会合地址：请设置 MASTER_ADDR 或传入 --rendezvous。</translation>
    </message>
</context>
<context>
    <name>cluster.rank_not_set</name>
    <message>
        <source>The world size is %1, but neither RANK nor SLURM_PROCID is set.</source>
        <translation>world size 为 %1，但 RANK 和 SLURM_PROCID 均未设置。</translation>
    </message>
</context>
<context>
    <name>data.directory_not_found</name>
    <message>
        <source>The data directory %1 does not exist. Check the setting data.</source>
        <translation>数据目录 %1 不存在。请检查设置 data。</translation>
    </message>
</context>
<context>
    <name>data.empty_idx_file</name>
    <message>
        <source>%1 is empty.</source>
        <translation>%1 是空的。</translation>
    </message>
</context>
<context>
    <name>data.idx_file_not_found</name>
    <message>
        <source>%1 is not an MNIST-format directory: it contains neither %2 nor %2.gz.</source>
        <translation>%1 不是 MNIST 格式的目录：其中既没有 %2 也没有 %2.gz。</translation>
    </message>
</context>
<context>
    <name>data.idx_size_mismatch</name>
    <message>
        <source>%1 contains %2 bytes of data, but its header specifies %3.</source>
        <translation>%1 含有 %2 字节数据，但其文件头声明为 %3。</translation>
    </message>
</context>
<context>
    <name>data.image_size_mismatch</name>
    <message>
        <source>The train and t10k images in %1 have different sizes.</source>
        <translation>%1 中 train 和 t10k 图像的尺寸不同。</translation>
    </message>
</context>
<context>
    <name>data.images_too_small</name>
    <message>
        <source>lenet requires images of at least %1 × %1 pixels, but those in %2 are %3 × %4.</source>
        <translation>lenet 需要至少 %1 × %1 像素的图像，而 %2 中的是 %3 × %4。</translation>
    </message>
</context>
<context>
    <name>data.invalid_idx_header</name>
    <message>
        <source>%1 is not an IDX file of unsigned bytes with %2 dimensions.</source>
        <translation>%1 不是 %2 维的无符号字节 IDX 文件。</translation>
    </message>
</context>
<context>
    <name>data.label_count_mismatch</name>
    <message>
        <source>%1 has %2 images, but %3 has %4 labels.</source>
        <translation>%1 有 %2 张图像，但 %3 有 %4 个标签。</translation>
    </message>
</context>
<context>
    <name>data.no_text_files</name>
    <message>
        <source>The data directory %1 contains no .txt files.</source>
        <translation>数据目录 %1 中没有 .txt 文件。</translation>
    </message>
</context>
<context>
    <name>data.read_failed</name>
    <message>
        <source>Cannot read %1: %2</source>
        <translation>无法读取 %1：%2</translation>
    </message>
</context>
<context>
    <name>data.text_too_short</name>
    <message>
        <source>%1 has %2 bytes of text, too few for two sequences of context length %3.</source>
        <translation>%1 只有 %2 字节文本，不足以构成两个上下文长度为 %3 的序列。</translation>
    </message>
</context>
<context>
    <name>data.zlib_unavailable</name>
    <message>
        <source>%1 is gzip-compressed, but this worker was built without zlib. Decompress the file.</source>
        <translation>%1 经过 gzip 压缩，但此 worker 构建时未包含 zlib。请先解压该文件。</translation>
    </message>
</context>
<context>
    <name>fingerprint.cuda_failed</name>
    <message>
        <source>CUDA cannot fingerprint a tensor: %1.</source>
        <translation>CUDA 无法计算张量的指纹：%1。</translation>
    </message>
</context>
<context>
    <name>fingerprint.cuda_graph_capture</name>
    <message>
        <source>Tensors cannot be fingerprinted during CUDA graph capture.</source>
        <translation>CUDA 图捕获期间无法计算张量指纹。</translation>
    </message>
</context>
<context>
    <name>fingerprint.cuda_library_missing</name>
    <message>
        <source>Tracing GPU tensors requires Rundiff&apos;s CUDA library (%1). Put nvcc on PATH and build Rundiff with -DRUNDIFF_GPU_FINGERPRINTS=ON.</source>
        <translation>追踪 GPU 张量需要 Rundiff 的 CUDA 库（%1）。请把 nvcc 加入 PATH，并用 -DRUNDIFF_GPU_FINGERPRINTS=ON 构建 Rundiff。</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_batch_total</name>
    <message>
        <source>%1: lines %2 to %3 have a different batch total than the training lines, and are imported as the evaluation metric &quot;%4&quot;. To parse them differently, add a pattern for these lines to %5.</source>
        <translation>%1：第 %2 至 %3 行的批次总数与训练行不同，已作为评估指标“%4”导入。若要以其他方式解析，请在 %5 中为这些行添加模式。</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_decimal_mark</name>
    <message>
        <source>%1: the decimal mark of &quot;%2&quot; in column &quot;%3&quot; (row at byte %4) is ambiguous. Specify it with &quot;rundiff import --decimal point&quot; or &quot;--decimal comma&quot;.</source>
        <translation>%1：列“%3”中“%2”（位于第 %4 字节的行）的小数点符号有歧义。请用“rundiff import --decimal point”或“--decimal comma”指定。</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_duplicate_metric</name>
    <message>
        <source>%1: lines %2 and %3 log the same metric without a distinguishing label. The second is imported as &quot;%4&quot;. To name it, add a pattern for that line to %5.</source>
        <translation>%1：第 %2 行和第 %3 行记录了同一指标，且没有可区分的标签。第二个已作为“%4”导入。若要为其命名，请在 %5 中为该行添加模式。</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_estimated_steps</name>
    <message>
        <source>%1: the counter in line %2 resets in line %3, and the log lacks the epoch number or length. The steps of &quot;%4&quot; are estimated: each epoch continues from the previous epoch&apos;s last count. To parse them differently, add a pattern for these lines to %5.</source>
        <translation>%1：第 %2 行的计数器在第 %3 行重置，而日志中缺少轮次编号或长度。“%4”的步数是估计值：每一轮从上一轮最后的计数继续。若要以其他方式解析，请在 %5 中为这些行添加模式。</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_following_step</name>
    <message>
        <source>%1: lines %2 to %3 log &quot;%4&quot; without a step, starting before the first line that has one, and are assigned to the following step. To parse them differently, add a pattern to %5.</source>
        <translation>%1：第 %2 至 %3 行记录的“%4”没有步数，且始于第一个带步数的行之前，已归入其后的一步。若要以其他方式解析，请在 %5 中添加模式。</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_last_batch</name>
    <message>
        <source>%1: lines %2 and %3 log &quot;%4&quot; for batches of one evaluation. The last value is used, which is correct only for a running mean. To use a different line, add a pattern to %5.</source>
        <translation>%1：第 %2 行和第 %3 行记录的是同一次评估中各批次的“%4”。将使用最后一个值，仅当它是累计平均值时才正确。若要使用其他行，请在 %5 中添加模式。</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_last_value</name>
    <message>
        <source>%1: lines %2 and %3 both log &quot;%4&quot; at the same step, and the last value is used. To select one, add a pattern for these lines to %5, with a &quot;rank&quot; group if several ranks print them.</source>
        <translation>%1：第 %2 行和第 %3 行在同一步都记录了“%4”，将使用最后一个值。若要选择其一，请在 %5 中为这些行添加模式；若它们由多个 rank 输出，请加上“rank”分组。</translation>
    </message>
</context>
<context>
    <name>import.ambiguous_numbered_points</name>
    <message>
        <source>%1: lines %2 and %3 both log &quot;%4&quot; with no step between them, so its points are numbered in file order. To parse them differently, add a pattern for these lines to %5.</source>
        <translation>%1：第 %2 行和第 %3 行都记录了“%4”，且其间没有步数，因此其数据点按文件顺序编号。若要以其他方式解析，请在 %5 中为这些行添加模式。</translation>
    </message>
</context>
<context>
    <name>import.archive_too_large</name>
    <message>
        <source>%1 decompresses to more than %2 MB, the limit for its compressed size. Extract it and import the result.</source>
        <translation>%1 解压后超过 %2 MB，即其压缩大小所对应的上限。请先解压，再导入解压结果。</translation>
    </message>
</context>
<context>
    <name>import.archive_too_many_files</name>
    <message>
        <source>%1 exceeds the limit of %2 log files per archive. Extract it and import the directory.</source>
        <translation>%1 超过每个压缩包 %2 个日志文件的上限。请先解压，再导入该目录。</translation>
    </message>
</context>
<context>
    <name>import.attempt_start_lines</name>
    <message>
        <source>The attempts start at lines %1.</source>
        <translation>各次尝试分别始于第 %1 行。</translation>
    </message>
</context>
<context>
    <name>import.baseline_not_updated</name>
    <message>
        <source>%1 was not updated: the new log entries may come from its reruns.</source>
        <translation>未更新 %1：新的日志条目可能来自它的重跑。</translation>
    </message>
</context>
<context>
    <name>import.corrupt_archive</name>
    <message>
        <source>Cannot extract all of %1: %2</source>
        <translation>无法完整解压 %1：%2</translation>
    </message>
</context>
<context>
    <name>import.corrupt_file</name>
    <message>
        <source>%1 is corrupt at byte %2. All valid records were read.</source>
        <translation>%1 在第 %2 字节处损坏。有效记录均已读取。</translation>
    </message>
</context>
<context>
    <name>import.corrupt_regions</name>
    <message>
        <source>%1 has %3 corrupt regions, the first at byte %2. All valid records were read.</source>
        <translation>%1 有 %3 处损坏，第一处在第 %2 字节。有效记录均已读取。</translation>
    </message>
</context>
<context>
    <name>import.database_read_failed</name>
    <message>
        <source>Cannot read the database %1: %2</source>
        <translation>无法读取数据库 %1：%2</translation>
    </message>
</context>
<context>
    <name>import.duplicate_column</name>
    <message>
        <source>%1 has two columns named &quot;%2&quot;. Rename one of them.</source>
        <translation>%1 有两个名为“%2”的列。请重命名其中一个。</translation>
    </message>
</context>
<context>
    <name>import.duplicate_last_step</name>
    <message>
        <source>%1 has two values at the last step of %2. The later value was used; it may come from a different checkpoint. &quot;rundiff export --raw&quot; shows both.</source>
        <translation>%1 中 %2 的最后一步有两个值。已使用后一个值，它可能来自另一个检查点。“rundiff export --raw”会显示两者。</translation>
    </message>
</context>
<context>
    <name>import.duplicate_steps</name>
    <message>
        <source>%1 has several values of &quot;%2&quot; at the same step; the last one was used. If the rows belong to different runs or data splits, name the column that identifies them &quot;run&quot; or &quot;split&quot;.</source>
        <translation>%1 中“%2”在同一步有多个值，已使用最后一个。如果这些行属于不同的运行或数据划分，请将区分它们的列命名为“run”或“split”。</translation>
    </message>
</context>
<context>
    <name>import.empty_directory</name>
    <message>
        <source>%1 is an empty directory.</source>
        <translation>%1 是空目录。</translation>
    </message>
</context>
<context>
    <name>import.extraction_failed</name>
    <message>
        <source>Cannot extract %1 to %2: %3</source>
        <translation>无法将 %1 解压到 %2：%3</translation>
    </message>
</context>
<context>
    <name>import.file_too_large</name>
    <message>
        <source>%1 exceeds the size limit of %2 MB for its format.</source>
        <translation>%1 超过该格式 %2 MB 的大小上限。</translation>
    </message>
</context>
<context>
    <name>import.git_lfs_pointer</name>
    <message>
        <source>%1 is a Git LFS pointer, not the log itself. Fetch it with &quot;git lfs pull&quot;.</source>
        <translation>%1 是 Git LFS 指针，而不是日志本身。请用“git lfs pull”获取。</translation>
    </message>
</context>
<context>
    <name>import.hint_attach</name>
    <message>
        <source>%1 contains settings or packages but no metrics. Move it to a run&apos;s log directory, or use &quot;rundiff attach RUN FILE&quot;.</source>
        <translation>%1 含有设置或软件包，但没有指标。请将其移到某个运行的日志目录，或使用“rundiff attach RUN FILE”。</translation>
    </message>
</context>
<context>
    <name>import.hint_name_archive</name>
    <message>
        <source>To import an archive such as %1, pass its path explicitly.</source>
        <translation>若要导入 %1 这样的压缩包，请显式指定其路径。</translation>
    </message>
</context>
<context>
    <name>import.hint_name_file</name>
    <message>
        <source>To import a table or text log that is not detected in its directory, pass the file&apos;s path explicitly.</source>
        <translation>若要导入未在其目录中识别出的表格或文本日志，请显式指定该文件的路径。</translation>
    </message>
</context>
<context>
    <name>import.incomplete_not_updated</name>
    <message>
        <source>%1 was not updated: its logs now contain fewer readable points.</source>
        <translation>未更新 %1：其日志中可读取的数据点变少了。</translation>
    </message>
</context>
<context>
    <name>import.invalid_event_file</name>
    <message>
        <source>%1 is not a TensorBoard event file, or is corrupt from byte 0.</source>
        <translation>%1 不是 TensorBoard 事件文件，或从第 0 字节起已损坏。</translation>
    </message>
</context>
<context>
    <name>import.invalid_json</name>
    <message>
        <source>%1 is not valid JSON or is truncated.</source>
        <translation>%1 不是有效的 JSON，或已被截断。</translation>
    </message>
</context>
<context>
    <name>import.invalid_patterns_file</name>
    <message>
        <source>%1 must be a YAML list of patterns, each with a &quot;match&quot; key: %2</source>
        <translation>%1 必须是模式的 YAML 列表，且每项都有“match”键：%2</translation>
    </message>
</context>
<context>
    <name>import.invalid_regex</name>
    <message>
        <source>Invalid regular expression: %1</source>
        <translation>正则表达式无效：%1</translation>
    </message>
</context>
<context>
    <name>import.invalid_tensorboard_export</name>
    <message>
        <source>%1 is not a TensorBoard JSON download: expected a list of [wall time, step, value].</source>
        <translation>%1 不是 TensorBoard 的 JSON 下载文件：应为 [时间, 步, 值] 的列表。</translation>
    </message>
</context>
<context>
    <name>import.invalid_user_pattern</name>
    <message>
        <source>Error in the patterns file %1: %2</source>
        <translation>模式文件 %1 有误：%2</translation>
    </message>
</context>
<context>
    <name>import.invalid_wandb_file</name>
    <message>
        <source>%1 is not a W&amp;B run file.</source>
        <translation>%1 不是 W&amp;B 运行文件。</translation>
    </message>
</context>
<context>
    <name>import.invalid_yaml</name>
    <message>
        <source>%1 is not valid YAML: line %2: %3</source>
        <translation>%1 不是有效的 YAML：第 %2 行：%3</translation>
    </message>
</context>
<context>
    <name>import.later_trainings_excluded</name>
    <message>
        <source>Later training processes (%1) are excluded from the trace, because the journal of an earlier one has no end record.</source>
        <translation>后续的训练进程（%1 个）未纳入追踪，因为较早进程的记录文件没有结束记录。</translation>
    </message>
</context>
<context>
    <name>import.line_too_long</name>
    <message>
        <source>%1 has a line that exceeds the limit of %2 MB, after byte %3.</source>
        <translation>%1 在第 %3 字节之后有一行超过 %2 MB 的上限。</translation>
    </message>
</context>
<context>
    <name>import.missing_end_record</name>
    <message>
        <source>%1 has no end record: the training process is still running, or was killed.</source>
        <translation>%1 没有结束记录：训练进程仍在运行，或已被终止。</translation>
    </message>
</context>
<context>
    <name>import.missing_rank_traces</name>
    <message>
        <source>The trace is excluded: only %1 of %2 ranks wrote one.</source>
        <translation>追踪已被排除：%2 个 rank 中只有 %1 个写入了追踪。</translation>
    </message>
</context>
<context>
    <name>import.missing_table_header</name>
    <message>
        <source>%1 has no header row with a metric name or a &quot;step&quot; or &quot;epoch&quot; column.</source>
        <translation>%1 没有包含指标名称或“step”、“epoch”列的表头行。</translation>
    </message>
</context>
<context>
    <name>import.more_ambiguous_lines</name>
    <message>
        <source>%1 has %2 more ambiguous line formats, at lines %3.</source>
        <translation>%1 还有 %2 种有歧义的行格式，位于第 %3 行。</translation>
    </message>
</context>
<context>
    <name>import.multiple_attempts</name>
    <message>
        <source>The step counter in %1 resets to its first value, so the file is imported as %2 runs, one per attempt.</source>
        <translation>%1 中的步数计数器重置为初始值，因此该文件被导入为 %2 个运行，每次尝试一个。</translation>
    </message>
</context>
<context>
    <name>import.multiple_trainings</name>
    <message>
        <source>The trace concatenates %1 training processes. The second begins at step %2.</source>
        <translation>追踪由 %1 个训练进程拼接而成。第二个从第 %2 步开始。</translation>
    </message>
</context>
<context>
    <name>import.name_too_long</name>
    <message>
        <source>%1 has a metric name that exceeds the limit of %2 bytes.</source>
        <translation>%1 中有指标名称超过 %2 字节的上限。</translation>
    </message>
</context>
<context>
    <name>import.nesting_too_deep</name>
    <message>
        <source>%1 exceeds the nesting limit of %2 levels.</source>
        <translation>%1 超过了 %2 层的嵌套深度上限。</translation>
    </message>
</context>
<context>
    <name>import.no_integer_steps</name>
    <message>
        <source>%1 has no row with an integer step.</source>
        <translation>%1 中没有步数为整数的行。</translation>
    </message>
</context>
<context>
    <name>import.no_json_objects</name>
    <message>
        <source>%1 is not JSON Lines: no line is a valid JSON object.</source>
        <translation>%1 不是 JSON Lines：没有一行是有效的 JSON 对象。</translation>
    </message>
</context>
<context>
    <name>import.no_logs</name>
    <message>
        <source>%1 contains no logs in a supported format.</source>
        <translation>%1 中没有受支持格式的日志。</translation>
    </message>
</context>
<context>
    <name>import.no_metadata</name>
    <message>
        <source>%1 contains no settings, package versions or hardware information in a supported format.</source>
        <translation>%1 中没有受支持格式的设置、软件包版本或硬件信息。</translation>
    </message>
</context>
<context>
    <name>import.no_named_group</name>
    <message>
        <source>The pattern has no named capture group. Capture a metric as (?&lt;loss&gt;\S+), and the step as (?&lt;step&gt;\d+).</source>
        <translation>模式中没有命名捕获组。请用 (?&lt;loss&gt;\S+) 捕获指标，用 (?&lt;step&gt;\d+) 捕获步数。</translation>
    </message>
</context>
<context>
    <name>import.non_numeric_cells</name>
    <message>
        <source>%1: column &quot;%2&quot; has non-numeric cells, which were skipped. The first is in the row at byte %3.</source>
        <translation>%1：列“%2”含有非数值单元格，已跳过。第一个位于第 %3 字节的行。</translation>
    </message>
</context>
<context>
    <name>import.non_numeric_values</name>
    <message>
        <source>%1: metric &quot;%2&quot; has non-numeric values, which were skipped.</source>
        <translation>%1：指标“%2”含有非数值，已跳过。</translation>
    </message>
</context>
<context>
    <name>import.out_of_memory</name>
    <message>
        <source>There is not enough memory to read %1.</source>
        <translation>内存不足，无法读取 %1。</translation>
    </message>
</context>
<context>
    <name>import.oversized_list</name>
    <message>
        <source>%1: &quot;%2&quot; has lists of more than %3 numbers, which were skipped.</source>
        <translation>%1：“%2”含有超过 %3 个数的列表，已跳过。</translation>
    </message>
</context>
<context>
    <name>import.partial_rank_steps_excluded</name>
    <message>
        <source>Only some ranks continued after %1 steps; the later steps are excluded from the trace.</source>
        <translation>%1 步之后只有部分 rank 继续训练；之后的步未纳入追踪。</translation>
    </message>
</context>
<context>
    <name>import.read_failed</name>
    <message>
        <source>Cannot read %1: %2</source>
        <translation>无法读取 %1：%2</translation>
    </message>
</context>
<context>
    <name>import.restart_from_untraced_weights</name>
    <message>
        <source>The training was restarted from weights that match no traced step. The %1 steps before the restart are excluded from the trace.</source>
        <translation>训练重启时的权重与任何已追踪的步都不匹配。重启之前的 %1 步未纳入追踪。</translation>
    </message>
</context>
<context>
    <name>import.restarted</name>
    <message>
        <source>%1 restarted from step %2, which supersedes %3 points of %4. &quot;rundiff export --raw&quot; includes them.</source>
        <translation>%1 从第 %2 步重启，取代了 %4 的 %3 个数据点。可用“rundiff export --raw”导出它们。</translation>
    </message>
</context>
<context>
    <name>import.row_kind_split</name>
    <message>
        <source>%1 logs &quot;%2&quot; at the same steps in rows with different columns. The less frequent rows were imported as &quot;%3&quot;.</source>
        <translation>%1 在列不同的行中记录了相同步的“%2”。较少出现的行已导入为“%3”。</translation>
    </message>
</context>
<context>
    <name>import.run_without_scalars</name>
    <message>
        <source>%1: &quot;%2&quot; has no scalars.</source>
        <translation>%1：“%2”中没有标量。</translation>
    </message>
</context>
<context>
    <name>import.series_purged</name>
    <message>
        <source>A restart&apos;s purge_step supersedes every point of %1.</source>
        <translation>某次重启的 purge_step 取代了 %1 的所有数据点。</translation>
    </message>
</context>
<context>
    <name>import.sharded_activations_untraced</name>
    <message>
        <source>Some activations and their gradients are not traced: their layout across the tensor-parallel ranks is unknown.</source>
        <translation>部分激活值及其梯度未被追踪：它们在张量并行各 rank 间的布局未知。</translation>
    </message>
</context>
<context>
    <name>import.sharded_parameters_incomplete</name>
    <message>
        <source>Some sharded weights or gradients are not traced: they are partial sums, or a rank could not read its shard.</source>
        <translation>部分分片权重或梯度未被追踪：它们是部分和，或某个 rank 无法读取其分片。</translation>
    </message>
</context>
<context>
    <name>import.source_has_new_run</name>
    <message>
        <source>%1 now contains a different run. The stored run &quot;%2&quot; is kept.</source>
        <translation>%1 现在包含另一个运行。已存储的运行“%2”会保留。</translation>
    </message>
</context>
<context>
    <name>import.source_without_scalars</name>
    <message>
        <source>%1 has no scalars.</source>
        <translation>%1 中没有标量。</translation>
    </message>
</context>
<context>
    <name>import.too_many_metrics</name>
    <message>
        <source>%1 exceeds the limit of %2 columns or metrics per file.</source>
        <translation>%1 超过每个文件 %2 列或指标的上限。</translation>
    </message>
</context>
<context>
    <name>import.too_many_runs</name>
    <message>
        <source>%1 exceeds the limit of %2 runs per file.</source>
        <translation>%1 超过每个文件 %2 个运行的上限。</translation>
    </message>
</context>
<context>
    <name>import.too_many_series</name>
    <message>
        <source>%1 exceeds the limit of %2 series (runs times metrics) per file.</source>
        <translation>%1 超过每个文件 %2 个序列（运行数乘以指标数）的上限。</translation>
    </message>
</context>
<context>
    <name>import.trace_truncated</name>
    <message>
        <source>The trace ends at a corrupt record in its journal.</source>
        <translation>追踪在其记录文件中一条损坏的记录处结束。</translation>
    </message>
</context>
<context>
    <name>import.tracker_failure</name>
    <message>
        <source>The experiment tracker reports %1.</source>
        <translation>实验跟踪工具报告 %1。</translation>
    </message>
</context>
<context>
    <name>import.trackio_invalid_json</name>
    <message>
        <source>%1 has rows with invalid JSON metrics, which were skipped. The first is row %2.</source>
        <translation>%1 中有些行的指标不是有效的 JSON，已跳过。第一个是第 %2 行。</translation>
    </message>
</context>
<context>
    <name>import.training_restarted</name>
    <message>
        <source>The training was restarted from step %1.</source>
        <translation>训练从第 %1 步重新启动。</translation>
    </message>
</context>
<context>
    <name>import.truncated_during_read</name>
    <message>
        <source>%1 was truncated while it was being read. Import it again.</source>
        <translation>%1 在读取过程中被截断。请重新导入。</translation>
    </message>
</context>
<context>
    <name>import.truncated_file</name>
    <message>
        <source>%1 is truncated: the record at byte %2 is incomplete. The records before it were read.</source>
        <translation>%1 已被截断：第 %2 字节处的记录不完整。此前的记录已读取。</translation>
    </message>
</context>
<context>
    <name>import.unread_lines</name>
    <message>
        <source>%1: %2 lines, such as line %3, log &quot;%4&quot; without a step and were skipped. To import them, add a pattern to %5.</source>
        <translation>%1：有 %2 行（如第 %3 行）记录的“%4”没有步数，已被跳过。若要导入它们，请在 %5 中添加模式。</translation>
    </message>
</context>
<context>
    <name>import.unterminated_journal</name>
    <message>
        <source>The trace ends after %1 steps, because a journal has no end record.</source>
        <translation>追踪在 %1 步之后结束，因为某个记录文件没有结束记录。</translation>
    </message>
</context>
<context>
    <name>import.wandb_record_too_large</name>
    <message>
        <source>%1: the record at byte %3 exceeds the size limit of %2 MB.</source>
        <translation>%1：第 %3 字节处的记录超过了 %2 MB 的大小上限。</translation>
    </message>
</context>
<context>
    <name>import.wandb_summary_only</name>
    <message>
        <source>%1 contains only the last value of each metric. Import the run&apos;s .wandb file to get the full history.</source>
        <translation>%1 只包含每个指标的最后一个值。请导入该运行的 .wandb 文件以获得完整历史。</translation>
    </message>
</context>
<context>
    <name>import.write_failed</name>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>无法写入 %1：%2</translation>
    </message>
</context>
<context>
    <name>import.yaml_not_mapping</name>
    <message>
        <source>%1 is not a mapping of &quot;name: value&quot; settings.</source>
        <translation>%1 不是“名称: 值”形式的设置映射。</translation>
    </message>
</context>
<context>
    <name>import.yaml_too_large</name>
    <message>
        <source>%1 was not read: with YAML aliases expanded, it exceeds the limit of %2 MB or %3 nesting levels.</source>
        <translation>未读取 %1：展开 YAML 别名后，超过了 %2 MB 或 %3 层嵌套的上限。</translation>
    </message>
</context>
<context>
    <name>job.background_processes</name>
    <message>
        <source>The command left background processes running. Their later output is not recorded.</source>
        <translation>该命令留下了仍在运行的后台进程，其后续输出不会被录制。</translation>
    </message>
</context>
<context>
    <name>job.command_exited</name>
    <message>
        <source>The command exited with status %1. %2</source>
        <translation>命令以状态 %1 退出。%2</translation>
    </message>
</context>
<context>
    <name>job.command_killed</name>
    <message>
        <source>The command was killed by signal %1 (%2).</source>
        <translation>命令被信号 %1（%2）终止。</translation>
    </message>
</context>
<context>
    <name>job.directory_deleted</name>
    <message>
        <source>%1 was deleted while the command ran, so the run is incomplete.</source>
        <translation>%1 在命令执行期间被删除，因此该运行不完整。</translation>
    </message>
</context>
<context>
    <name>job.hang_timeout</name>
    <message>
        <source>The job timed out: no rank made progress for %1 s (RUNDIFF_HANG_SECONDS).</source>
        <translation>任务超时：%1 秒内没有任何 rank 取得进展（RUNDIFF_HANG_SECONDS）。</translation>
    </message>
</context>
<context>
    <name>job.journal_truncated</name>
    <message>
        <source>%1 has no end record: its process was killed or could not write to it.</source>
        <translation>%1 没有结束记录：其进程被终止或无法写入。</translation>
    </message>
</context>
<context>
    <name>job.logs_changed</name>
    <message>
        <source>The logs were modified after the job ended, so the run contains only the points stored while it was running.</source>
        <translation>日志在任务结束后被修改，因此该运行只包含任务运行期间存储的数据点。</translation>
    </message>
</context>
<context>
    <name>job.output_truncated</name>
    <message>
        <source>The output log %1 is truncated: %2</source>
        <translation>输出日志 %1 被截断：%2</translation>
    </message>
</context>
<context>
    <name>job.overwrite_blocked</name>
    <message>
        <source>The rerun was blocked from overwriting the existing file %1. Change its output path, or pass --overwrite.</source>
        <translation>已阻止重跑覆盖现有文件 %1。请更改其输出路径，或传入 --overwrite。</translation>
    </message>
</context>
<context>
    <name>job.probe_not_attached</name>
    <message>
        <source>The run has no trace because the probe did not attach: no process trained with PyTorch 1.10 or later, or Python ignored PYTHONPATH, as it does with -I, -E or -S and in a container.</source>
        <translation>探针未能挂载，因此该运行没有追踪：没有进程使用 PyTorch 1.10 或更高版本训练，或 Python 忽略了 PYTHONPATH（使用 -I、-E、-S 或在容器中时会如此）。</translation>
    </message>
</context>
<context>
    <name>job.process_untraced</name>
    <message>
        <source>A training process is not fully traced: it could not open or write its journal.</source>
        <translation>有一个训练进程未被完整追踪：它无法打开或写入其日志。</translation>
    </message>
</context>
<context>
    <name>job.rank_crashed</name>
    <message>
        <source>Rank %1 crashed with signal %2 (%3).</source>
        <translation>rank %1 因信号 %2（%3）崩溃。</translation>
    </message>
</context>
<context>
    <name>job.rank_exited</name>
    <message>
        <source>Rank %1 exited with status %2: %3</source>
        <translation>rank %1 以状态 %2 退出：%3</translation>
    </message>
</context>
<context>
    <name>job.recorder_killed</name>
    <message>
        <source>The Rundiff process that ran this job was killed or could not store the run.</source>
        <translation>运行此任务的 Rundiff 进程被终止，或无法存储该运行。</translation>
    </message>
</context>
<context>
    <name>job.settings_unapplied</name>
    <message>
        <source>These settings may not have been applied: %1.</source>
        <translation>这些设置可能未生效：%1。</translation>
    </message>
</context>
<context>
    <name>job.shared_file</name>
    <message>
        <source>Another process also wrote %1. Logs with several writers are not imported.</source>
        <translation>另一个进程也写入了 %1。有多个写入者的日志不会被导入。</translation>
    </message>
</context>
<context>
    <name>job.stop_timeout</name>
    <message>
        <source>%1 is still running as process %2 after SIGINT. Its run will be stored when it exits.</source>
        <translation>%1 在收到 SIGINT 后仍作为进程 %2 运行。进程退出时将存储该运行。</translation>
    </message>
</context>
<context>
    <name>job.stopped_at_step_limit</name>
    <message>
        <source>The run was stopped early after step %1, its step limit.</source>
        <translation>该运行在达到步数上限（第 %1 步）后提前停止。</translation>
    </message>
</context>
<context>
    <name>job.stopped_on_divergence</name>
    <message>
        <source>The run was stopped early because it diverged from %1.</source>
        <translation>该运行因与 %1 出现分歧而提前停止。</translation>
    </message>
</context>
<context>
    <name>job.store_deferred</name>
    <message>
        <source>The run will be stored from its journals in %1 once the workspace is writable. Cause: %2</source>
        <translation>工作区可写后，将根据 %1 中的日志文件存储该运行。原因：%2</translation>
    </message>
</context>
<context>
    <name>job.supervisor_killed</name>
    <message>
        <source>rundiff-supervisor was killed, so the output log is truncated.</source>
        <translation>rundiff-supervisor 被终止，因此输出日志被截断。</translation>
    </message>
</context>
<context>
    <name>job.unprotected_program</name>
    <message>
        <source>%1 was not started: existing files cannot be protected from a container, a remote or root shell, or a statically linked program. Pass --overwrite to allow it.</source>
        <translation>未启动 %1：无法防止容器、远程或 root shell 以及静态链接的程序修改现有文件。传入 --overwrite 以允许启动。</translation>
    </message>
</context>
<context>
    <name>job.worker_exited_early</name>
    <message>
        <source>The worker exited before the run finished.</source>
        <translation>worker 在运行完成前退出。</translation>
    </message>
</context>
<context>
    <name>job.world_size_overridden</name>
    <message>
        <source>world_size was set to %1, but the launcher started %2 ranks. Check the launcher&apos;s configuration file.</source>
        <translation>world_size 设为 %1，但启动器启动了 %2 个 rank。请检查启动器的配置文件。</translation>
    </message>
</context>
<context>
    <name>journal.file_exists</name>
    <message>
        <source>%1 belongs to an earlier run. Choose another directory.</source>
        <translation>%1 属于先前的运行。请选择其他目录。</translation>
    </message>
</context>
<context>
    <name>journal.read_failed</name>
    <message>
        <source>Cannot read %1: %2</source>
        <translation>无法读取 %1：%2</translation>
    </message>
</context>
<context>
    <name>journal.unsupported_format</name>
    <message>
        <source>%1 is not a journal, or its format version is not supported.</source>
        <translation>%1 不是记录文件，或其格式版本不受支持。</translation>
    </message>
</context>
<context>
    <name>journal.write_failed</name>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>无法写入 %1：%2</translation>
    </message>
</context>
<context>
    <name>launch.ambiguous_script</name>
    <message>
        <source>Cannot set %1: the script cannot be distinguished from the wrapper&apos;s options. Put &quot;--&quot; before the script.</source>
        <translation>无法设置 %1：无法区分脚本与包装程序的选项。请在脚本前加上“--”。</translation>
    </message>
</context>
<context>
    <name>launch.argument_not_found</name>
    <message>
        <source>Cannot remove %1: the command has no such argument.</source>
        <translation>无法移除 %1：命令中没有此参数。</translation>
    </message>
</context>
<context>
    <name>launch.bisect_cancelled</name>
    <message>
        <source>The bisection was cancelled. Start it again to resume.</source>
        <translation>二分排查已取消。再次启动即可继续。</translation>
    </message>
</context>
<context>
    <name>launch.bisect_incompatible_runs</name>
    <message>
        <source>Cannot bisect %1 and %2: both must be runs of the same recipe, or both recorded commands.</source>
        <translation>无法对 %1 和 %2 进行二分排查：两者必须是同一配方的运行，或都是录制的命令。</translation>
    </message>
</context>
<context>
    <name>launch.bisect_run_deleted</name>
    <message>
        <source>Run %1, which the bisection requires, has been deleted.</source>
        <translation>二分排查所需的运行 %1 已被删除。</translation>
    </message>
</context>
<context>
    <name>launch.digest_unresolved</name>
    <message>
        <source>No trusted run in this workspace has a value of %1 with the digest %2. Pass the value itself.</source>
        <translation>此工作区中没有受信任的运行具有摘要为 %2 的 %1 值。请直接传入该值。</translation>
    </message>
</context>
<context>
    <name>launch.elastic_node_count</name>
    <message>
        <source>Cannot set world_size: the launcher&apos;s node count is an elastic range.</source>
        <translation>无法设置 world_size：启动器的节点数是弹性范围。</translation>
    </message>
</context>
<context>
    <name>launch.empty_command</name>
    <message>
        <source>No command to record. Pass it after &quot;--&quot;.</source>
        <translation>没有要录制的命令。请在“--”之后传入。</translation>
    </message>
</context>
<context>
    <name>launch.interpreter_not_found</name>
    <message>
        <source>Invalid value for python: %1 is not an executable file.</source>
        <translation>python 的值无效：%1 不是可执行文件。</translation>
    </message>
</context>
<context>
    <name>launch.invalid_recipe_file</name>
    <message>
        <source>Invalid recipe file %1: %2</source>
        <translation>配方文件 %1 无效：%2</translation>
    </message>
</context>
<context>
    <name>launch.job_already_running</name>
    <message>
        <source>Job %1 is already running in another Rundiff process.</source>
        <translation>任务 %1 已在另一个 Rundiff 进程中运行。</translation>
    </message>
</context>
<context>
    <name>launch.lockstep_conflict</name>
    <message>
        <source>--lockstep cannot be combined with --seeds above 1 or trace=false.</source>
        <translation>--lockstep 不能与大于 1 的 --seeds 或 trace=false 同时使用。</translation>
    </message>
</context>
<context>
    <name>launch.lockstep_needs_script</name>
    <message>
        <source>--lockstep requires a recorded PyTorch script, but %1 has no trace of one.</source>
        <translation>--lockstep 需要已录制的 PyTorch 脚本，而 %1 不是。</translation>
    </message>
</context>
<context>
    <name>launch.no_batch_norm</name>
    <message>
        <source>%1 does not apply to %2, which has no BatchNorm module.</source>
        <translation>%1 不适用于 %2，因为它没有 BatchNorm 模块。</translation>
    </message>
</context>
<context>
    <name>launch.no_command</name>
    <message>
        <source>%1 was imported from logs and has no stored command. Pass one with: rundiff rerun RUN --set K=V -- COMMAND</source>
        <translation>%1 是从日志导入的，没有命令。请指定一次：rundiff rerun RUN --set K=V -- COMMAND</translation>
    </message>
</context>
<context>
    <name>launch.no_ddp</name>
    <message>
        <source>%1 does not apply to %2, which does not use DistributedDataParallel.</source>
        <translation>%1 不适用于 %2：它没有使用 DistributedDataParallel。</translation>
    </message>
</context>
<context>
    <name>launch.no_free_port</name>
    <message>
        <source>No free port for the lockstep follower: %1</source>
        <translation>没有可供锁步跟随方使用的空闲端口：%1</translation>
    </message>
</context>
<context>
    <name>launch.no_gpu</name>
    <message>
        <source>%1 does not apply to %2, which uses no GPU.</source>
        <translation>%1 不适用于 %2：它没有使用 GPU。</translation>
    </message>
</context>
<context>
    <name>launch.no_inplace_module</name>
    <message>
        <source>%1 does not apply to %2, which has no module with an inplace option.</source>
        <translation>%1 不适用于 %2，因为它没有带 inplace 选项的模块。</translation>
    </message>
</context>
<context>
    <name>launch.no_launcher</name>
    <message>
        <source>world_size requires a command that uses torchrun or accelerate launch. If the script has its own argument for the process count, set arg.NAME.</source>
        <translation>world_size 要求命令使用 torchrun 或 accelerate launch。如果脚本有自己的进程数参数，请设置 arg.NAME。</translation>
    </message>
</context>
<context>
    <name>launch.output_is_input</name>
    <message>
        <source>%1 is an input file of a run. Choose a different output path.</source>
        <translation>%1 是某个运行的输入文件。请选择其他输出路径。</translation>
    </message>
</context>
<context>
    <name>launch.overwrite_unconfirmed</name>
    <message>
        <source>The rerun would overwrite its baseline&apos;s files: %1%2. Change the output path with --set arg.NAME=PATH, or pass --overwrite.</source>
        <translation>重跑将覆盖其基线的文件：%1%2。请用 --set arg.NAME=PATH 更改输出路径，或传入 --overwrite。</translation>
    </message>
</context>
<context>
    <name>launch.positional_out_of_range</name>
    <message>
        <source>Cannot set %1: the command has too few positional arguments.</source>
        <translation>无法设置 %1：命令的位置参数不足。</translation>
    </message>
</context>
<context>
    <name>launch.precision_needs_fp32</name>
    <message>
        <source>Invalid precision=%1: a command accepts only fp32. If the script has its own argument, set arg.NAME.</source>
        <translation>precision=%1 无效：命令只接受 fp32。如果脚本有自己的参数，请设置 arg.NAME。</translation>
    </message>
</context>
<context>
    <name>launch.program_not_found</name>
    <message>
        <source>Program &quot;%1&quot; not found. Pass the program and each of its arguments separately; the command is not run in a shell.</source>
        <translation>找不到程序“%1”。请分别传入程序及其各个参数；命令不在 shell 中运行。</translation>
    </message>
</context>
<context>
    <name>launch.recipe_only_setting</name>
    <message>
        <source>%1 applies only to recipes. If the script has such an argument, set arg.%1.</source>
        <translation>%1 仅适用于配方。如果脚本有此参数，请设置 arg.%1。</translation>
    </message>
</context>
<context>
    <name>launch.recipe_unknown_key</name>
    <message>
        <source>Unknown key &quot;%1&quot;. Valid keys are model, sizes, data and settings.</source>
        <translation>未知的键“%1”。有效的键为 model、sizes、data 和 settings。</translation>
    </message>
</context>
<context>
    <name>launch.recipe_with_command</name>
    <message>
        <source>%1 is a run of the recipe %2 and does not accept a command.</source>
        <translation>%1 是配方 %2 的运行，不接受命令。</translation>
    </message>
</context>
<context>
    <name>launch.recipe_without_model</name>
    <message>
        <source>The key &quot;model&quot; is missing. Add a line such as &quot;model: lenet&quot;.</source>
        <translation>缺少键“model”。请添加类似“model: lenet”的一行。</translation>
    </message>
</context>
<context>
    <name>launch.rendezvous_directory_failed</name>
    <message>
        <source>Cannot create the lockstep directory %1. Check TMPDIR.</source>
        <translation>无法创建锁步目录 %1。请检查 TMPDIR。</translation>
    </message>
</context>
<context>
    <name>launch.secret_missing</name>
    <message>
        <source>The baseline has a masked secret. Set the variable %1 to its value.</source>
        <translation>基线包含被遮盖的密钥。请将变量 %1 设为它的值。</translation>
    </message>
</context>
<context>
    <name>launch.setting_needs_probe</name>
    <message>
        <source>%1 is applied by the probe, which found no PyTorch training in %2.</source>
        <translation>%1 由探针来应用，但探针在 %2 中没有发现 PyTorch 训练。</translation>
    </message>
</context>
<context>
    <name>launch.shell_command_string</name>
    <message>
        <source>%1 cannot be set inside a shell command string (sh -c). Record the command without the shell.</source>
        <translation>无法在 shell 命令字符串（sh -c）内设置 %1。请不经 shell 直接录制该命令。</translation>
    </message>
</context>
<context>
    <name>launch.shell_operator</name>
    <message>
        <source>Unexpected %1: the command is not run in a shell. Quote the character to pass it as an argument.</source>
        <translation>意外的 %1：命令不在 shell 中运行。如需将该字符作为参数传入，请加引号。</translation>
    </message>
</context>
<context>
    <name>launch.supervisor_start_failed</name>
    <message>
        <source>Cannot start %1, which is required for recording: %2</source>
        <translation>无法启动录制所需的 %1：%2</translation>
    </message>
</context>
<context>
    <name>launch.untrusted_run</name>
    <message>
        <source>%1 is not in the trust store, and a run file can contain any command. Pass --trust to execute it.</source>
        <translation>%1 不受信任：它是在别处创建的，而运行文件可以包含任意命令。传入 --trust 以执行。</translation>
    </message>
</context>
<context>
    <name>launch.variable_not_inherited</name>
    <message>
        <source>Cannot set %1: env -i or --export in the command hides the variable from the script.</source>
        <translation>无法设置 %1：命令中的 env -i 或 --export 使脚本看不到该变量。</translation>
    </message>
</context>
<context>
    <name>launch.worker_start_failed</name>
    <message>
        <source>Cannot start the LibTorch worker %1: %2. Install the package rundiff-worker, or set RUNDIFF_WORKER to the worker&apos;s path. Importing, comparing and recording your own script do not require it.</source>
        <translation>无法启动 LibTorch  worker  %1：%2。请安装 rundiff-worker 包，或将 RUNDIFF_WORKER 设为 worker 的路径。导入、比较和录制您自己的脚本不需要它。</translation>
    </message>
</context>
<context>
    <name>launch.working_directory_missing</name>
    <message>
        <source>Working directory %1 does not exist. Pass the command again after &quot;--&quot;.</source>
        <translation>工作目录 %1 不存在。请在“--”之后重新传入命令。</translation>
    </message>
</context>
<context>
    <name>launch.world_size_not_divisible</name>
    <message>
        <source>world_size=%1 is not a multiple of the launcher&apos;s node count (%2).</source>
        <translation>world_size=%1 不是启动器节点数（%2）的整数倍。</translation>
    </message>
</context>
<context>
    <name>launch.write_failed</name>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>无法写入 %1：%2</translation>
    </message>
</context>
<context>
    <name>machine.built_without_cuda</name>
    <message>
        <source>%1 needs a GPU, but this worker was built without CUDA.</source>
        <translation>%1 需要 GPU，但此 worker 构建时未包含 CUDA。</translation>
    </message>
</context>
<context>
    <name>machine.no_gpu</name>
    <message>
        <source>%1 needs a GPU, but no CUDA device was found.</source>
        <translation>%1 需要 GPU，但未找到 CUDA 设备。</translation>
    </message>
</context>
<context>
    <name>machine.rank_summary</name>
    <message>
        <source>Rank %1 of %2 on %3. Threads: %4. Deterministic algorithms: %5.</source>
        <translation>rank %1（共 %2 个），设备 %3。线程数：%4。确定性算法：%5。</translation>
    </message>
</context>
<context>
    <name>machine.too_few_gpus_for_nccl</name>
    <message>
        <source>NCCL requires one GPU per rank, but this machine has %1 for %2 ranks. Set backend=gloo to share a GPU.</source>
        <translation>NCCL 要求每个 rank 一块 GPU，但本机只有 %1 块，而 rank 有 %2 个。设置 backend=gloo 可共用 GPU。</translation>
    </message>
</context>
<context>
    <name>probe.compile_no_effect</name>
    <message>
        <source>compile had no effect: the script does not call torch.compile.</source>
        <translation>compile 未生效：脚本没有调用 torch.compile。</translation>
    </message>
</context>
<context>
    <name>probe.compiled_backward_untraced</name>
    <message>
        <source>Module gradients are not traced in a backward pass that uses compiled autograd.</source>
        <translation>使用 compiled autograd 的反向传播中，模块梯度未被追踪。</translation>
    </message>
</context>
<context>
    <name>probe.compiled_function_untraced</name>
    <message>
        <source>Module calls inside functions compiled with torch.compile are not traced.</source>
        <translation>经 torch.compile 编译的函数内部的模块调用未被追踪。</translation>
    </message>
</context>
<context>
    <name>probe.compiled_module_untraced</name>
    <message>
        <source>Submodules of %1 are not traced, because it uses torch.compile or TorchScript.</source>
        <translation>%1 的子模块未被追踪，因为它使用了 torch.compile 或 TorchScript。</translation>
    </message>
</context>
<context>
    <name>probe.cuda_graph_untraced</name>
    <message>
        <source>The inside of CUDA graphs is not traced, only their data, outputs, gradients and weights.</source>
        <translation>不追踪 CUDA 图的内部，只追踪其数据、输出、梯度和权重。</translation>
    </message>
</context>
<context>
    <name>probe.cuda_graph_with_steps</name>
    <message>
        <source>a CUDA graph contains several optimizer steps.</source>
        <translation>一个 CUDA 图包含多个优化器步骤。</translation>
    </message>
</context>
<context>
    <name>probe.ddp_setting_no_effect</name>
    <message>
        <source>%1 had no effect: the script does not use DistributedDataParallel.</source>
        <translation>%1 未起作用：脚本没有使用 DistributedDataParallel。</translation>
    </message>
</context>
<context>
    <name>probe.forward_steps_truncated</name>
    <message>
        <source>Only the first %1 calls of a script without a backward pass are traced.</source>
        <translation>对于没有反向传播的脚本，只追踪前 %1 次调用。</translation>
    </message>
</context>
<context>
    <name>probe.inplace_no_effect</name>
    <message>
        <source>inplace had no effect: no module of the model has an inplace option.</source>
        <translation>inplace 未生效：模型中没有带 inplace 选项的模块。</translation>
    </message>
</context>
<context>
    <name>probe.internal_error</name>
    <message>
        <source>Internal error in the probe: %1</source>
        <translation>探针内部错误：%1</translation>
    </message>
</context>
<context>
    <name>probe.lockstep_first_process_only</name>
    <message>
        <source>Lockstep applies only to the first training process of each rank.</source>
        <translation>锁步仅适用于每个 rank 的第一个训练进程。</translation>
    </message>
</context>
<context>
    <name>probe.lockstep_leader_ended</name>
    <message>
        <source>Lockstep was not applied: the leader run exited before training started.</source>
        <translation>锁步未生效：领跑的运行在训练开始之前已退出。</translation>
    </message>
</context>
<context>
    <name>probe.lockstep_shape_mismatch</name>
    <message>
        <source>Lockstep stopped before step %1: the parameter shapes of the two models differ.</source>
        <translation>锁步在第 %1 步之前停止：两个模型的参数形状不同。</translation>
    </message>
</context>
<context>
    <name>probe.lockstep_unsupported_sharding</name>
    <message>
        <source>Lockstep stopped before step %1: the layout of the sharded parameters is not supported.</source>
        <translation>锁步在第 %1 步之前停止：不支持分片参数的布局。</translation>
    </message>
</context>
<context>
    <name>probe.model_parallel</name>
    <message>
        <source>The run is model parallel, so its trace is comparable only with a run that has the same partitioning.</source>
        <translation>此运行使用模型并行，因此其追踪只能与切分方式相同的运行比较。</translation>
    </message>
</context>
<context>
    <name>probe.module_not_inspected</name>
    <message>
        <source>The attributes, arguments and code of %1 are not recorded: %2</source>
        <translation>未记录 %1 的属性、参数和代码：%2</translation>
    </message>
</context>
<context>
    <name>probe.multiple_training_threads</name>
    <message>
        <source>Multiple threads are training; forward passes are traced in only one thread at a time.</source>
        <translation>多个线程同时训练；同一时间只追踪一个线程的前向传播。</translation>
    </message>
</context>
<context>
    <name>probe.no_optimizer</name>
    <message>
        <source>The script has no optimizer, so each backward pass counts as one step.</source>
        <translation>脚本没有优化器，因此每次反向传播计为一步。</translation>
    </message>
</context>
<context>
    <name>probe.optimizer_gradients_untraced</name>
    <message>
        <source>The gradients that %1 passes to its optimizer are not traced.</source>
        <translation>%1 传给其优化器的梯度未被追踪。</translation>
    </message>
</context>
<context>
    <name>probe.precision_casts_remain</name>
    <message>
        <source>precision=fp32 leaves explicit 16-bit casts in place in PyTorch %1.</source>
        <translation>在 PyTorch %1 中，precision=fp32 会保留显式的 16 位类型转换。</translation>
    </message>
</context>
<context>
    <name>probe.same_batches_no_effect</name>
    <message>
        <source>same_batches had no effect: the script uses neither RandomSampler nor DistributedSampler.</source>
        <translation>same_batches 未生效：脚本既未使用 RandomSampler，也未使用 DistributedSampler。</translation>
    </message>
</context>
<context>
    <name>probe.sharded_parameters_untraced</name>
    <message>
        <source>Sharded parameters, their gradients and their updates are not traced.</source>
        <translation>分片参数及其梯度和更新未被追踪。</translation>
    </message>
</context>
<context>
    <name>probe.sync_batchnorm_no_effect</name>
    <message>
        <source>sync_batchnorm had no effect: the model has no batch norm layer.</source>
        <translation>sync_batchnorm 未生效：模型没有批归一化层。</translation>
    </message>
</context>
<context>
    <name>probe.tf32_no_effect</name>
    <message>
        <source>tf32 had no effect: the script uses no GPU.</source>
        <translation>tf32 未起作用：脚本没有使用 GPU。</translation>
    </message>
</context>
<context>
    <name>probe.torch_too_old</name>
    <message>
        <source>PyTorch %1 is not traced: tracing requires version 1.10 or later.</source>
        <translation>PyTorch %1 无法追踪：追踪需要 1.10 或更高版本。</translation>
    </message>
</context>
<context>
    <name>probe.trace_compiled_unsupported</name>
    <message>
        <source>trace_compiled does not support PyTorch %1.</source>
        <translation>trace_compiled 不支持 PyTorch %1。</translation>
    </message>
</context>
<context>
    <name>probe.tracing_stopped</name>
    <message>
        <source>Tracing stopped after %1 steps: %2</source>
        <translation>追踪在 %1 步之后停止：%2</translation>
    </message>
</context>
<context>
    <name>probe.unsupported_tensors_untraced</name>
    <message>
        <source>Some tensors are not traced: sparse, nested, complex, quantized, sharded and vmapped tensors, and devices other than CPU and CUDA, are unsupported.</source>
        <translation>部分张量未被追踪：不支持稀疏、嵌套、复数、量化、分片和 vmap 张量，也不支持 CPU 和 CUDA 以外的设备。</translation>
    </message>
</context>
<context>
    <name>replay.batches_differ</name>
    <message>
        <source>The runs&apos; batches have other samples or shapes. With a DataLoader, rerun both with same_batches=true and replay those runs.</source>
        <translation>两次运行的批次具有不同的样本或形状。如果使用 DataLoader，请以 same_batches=true 重跑两者，再重放这些运行。</translation>
    </message>
</context>
<context>
    <name>replay.budget_exceeded</name>
    <message>
        <source>The state of %1 and its model&apos;s inputs and outputs exceed a third of the disk budget. Raise --disk-budget, or use a workspace with more free space.</source>
        <translation>%1 的状态及其模型的输入和输出超过了磁盘预算的三分之一。请提高 --disk-budget，或使用可用空间更大的工作区。</translation>
    </message>
</context>
<context>
    <name>replay.cancelled</name>
    <message>
        <source>The replay was cancelled.</source>
        <translation>重放已取消。</translation>
    </message>
</context>
<context>
    <name>replay.compiler_fault</name>
    <message>
        <source>The modules agree with compile=false, so the difference is introduced by torch.compile.</source>
        <translation>在 compile=false 时各模块一致，因此差异由 torch.compile 引入。</translation>
    </message>
</context>
<context>
    <name>replay.fp32_pass_failed</name>
    <message>
        <source>%1 does not run in fp32. %2</source>
        <translation>%1 无法以 fp32 运行。%2</translation>
    </message>
</context>
<context>
    <name>replay.fp32_pass_skipped</name>
    <message>
        <source>%1 does not run in fp32, so a difference below its rounding error is not found. %2</source>
        <translation>%1 无法以 fp32 运行，因此无法发现小于其舍入误差的差异。%2</translation>
    </message>
</context>
<context>
    <name>replay.invalid_step</name>
    <message>
        <source>Invalid --step %1: %2 has %3 steps, counted from 0.</source>
        <translation>--step %1 无效：%2 有 %3 步，从 0 开始计数。</translation>
    </message>
</context>
<context>
    <name>replay.location_error</name>
    <message>
        <source>Error while locating the fault: %1</source>
        <translation>定位故障时出错：%1</translation>
    </message>
</context>
<context>
    <name>replay.no_command</name>
    <message>
        <source>%1 has no command to replay. Record both runs with rundiff record -- COMMAND.</source>
        <translation>%1 没有可重放的命令。请使用 rundiff record -- COMMAND 记录两次运行。</translation>
    </message>
</context>
<context>
    <name>replay.no_faulty_module</name>
    <message>
        <source>No reproducer was written, since no module is at fault.</source>
        <translation>没有模块存在故障，因此未写入复现脚本。</translation>
    </message>
</context>
<context>
    <name>replay.no_fp32_result</name>
    <message>
        <source>Neither run could be replayed in fp32.</source>
        <translation>两次运行都无法以 fp32 重放。</translation>
    </message>
</context>
<context>
    <name>replay.no_training</name>
    <message>
        <source>%1 cannot be replayed: the probe found no PyTorch training in it.</source>
        <translation>无法重放 %1：探针未在其中发现 PyTorch 训练。</translation>
    </message>
</context>
<context>
    <name>replay.non_finite_gradients</name>
    <message>
        <source>Some gradients of %1 are not finite in this step, and were not compared.</source>
        <translation>%1 在这一步的部分梯度不是有限值，未进行比较。</translation>
    </message>
</context>
<context>
    <name>replay.not_reproduced</name>
    <message>
        <source>No reproducer was written, since a standalone copy of the module does not show the difference.</source>
        <translation>该模块的独立副本未表现出差异，因此未写入复现脚本。</translation>
    </message>
</context>
<context>
    <name>replay.nothing_compared</name>
    <message>
        <source>No module&apos;s output could be compared.</source>
        <translation>没有任何模块的输出可供比较。</translation>
    </message>
</context>
<context>
    <name>replay.operator_pass_failed</name>
    <message>
        <source>The operators of %1 were not recorded. %2</source>
        <translation>未能记录 %1 的算子。%2</translation>
    </message>
</context>
<context>
    <name>replay.pass_failed</name>
    <message>
        <source>%1 cannot be replayed. %2</source>
        <translation>无法重放 %1。%2</translation>
    </message>
</context>
<context>
    <name>replay.recipe_unsupported</name>
    <message>
        <source>%1 is a run of a recipe, which cannot be replayed. Rerun both runs with precision=fp32 and compare those.</source>
        <translation>%1 是配方的运行，无法重放。请以 precision=fp32 重跑两次运行并进行比较。</translation>
    </message>
</context>
<context>
    <name>replay.reproducer_directory_in_use</name>
    <message>
        <source>Invalid --reproducer %1: expected a new or empty directory.</source>
        <translation>--reproducer %1 无效：应为新目录或空目录。</translation>
    </message>
</context>
<context>
    <name>replay.results_damaged</name>
    <message>
        <source>Cannot read the replay&apos;s results in %1: %2</source>
        <translation>无法读取 %1 中的重放结果：%2</translation>
    </message>
</context>
<context>
    <name>replay.step_not_reached</name>
    <message>
        <source>The script ended before it called a PyTorch model in step %1.</source>
        <translation>脚本在第 %1 步调用 PyTorch 模型之前已结束。</translation>
    </message>
</context>
<context>
    <name>replay.still_running</name>
    <message>
        <source>%1 is still running, so it cannot be replayed yet.</source>
        <translation>%1 仍在运行，暂时无法重放。</translation>
    </message>
</context>
<context>
    <name>replay.unknown_module</name>
    <message>
        <source>Invalid --module &quot;%1&quot;: %2 has no such module.</source>
        <translation>--module &quot;%1&quot; 无效：%2 没有该模块。</translation>
    </message>
</context>
<context>
    <name>rundiff::AppController</name>
    <message numerus="yes">
        <source>Import canceled after %n run(s).</source>
        <translation>
            <numerusform>导入 %n 个运行后已取消。</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Imported %n run(s).</source>
        <translation>
            <numerusform>已导入 %n 个运行。</numerusform>
        </translation>
    </message>
    <message>
        <source>There is no run &quot;%1&quot;.</source>
        <translation>没有运行“%1”。</translation>
    </message>
</context>
<context>
    <name>rundiff::Bisector</name>
    <message>
        <source>A bisection is already running. Stop its current trial before starting another.</source>
        <translation>已有二分排查正在进行。请先停止它当前的试验，再开始新的。</translation>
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
        <translation>请点击热力图中的单元格。</translation>
    </message>
    <message>
        <source>Rerun Both with a Full Trace of This Step</source>
        <translation>重跑两侧并完整追踪附近的步</translation>
    </message>
    <message>
        <source>Reruns both runs from the start, and stops them shortly after this step.</source>
        <translation>从头重跑两个运行，并在此步之后不久停止。</translation>
    </message>
    <message>
        <source>Step %1, %2</source>
        <translation>第 %1 步，%2</translation>
    </message>
    <message>
        <source>Tensor statistics of the selected cell</source>
        <translation>所选单元格的张量统计</translation>
    </message>
    <message>
        <source>The runs have no common tensor in this cell.</source>
        <translation>两个运行在此处没有共同的张量。</translation>
    </message>
    <message>
        <source>This step has only per-phase summaries, with no per-module data.</source>
        <translation>该步只有各阶段的汇总，没有各模块的数据。</translation>
    </message>
    <message>
        <source>dtype</source>
        <translation>dtype</translation>
    </message>
    <message>
        <source>equal bits</source>
        <translation>逐位相同</translation>
    </message>
    <message>
        <source>no</source>
        <translation>否</translation>
    </message>
    <message>
        <source>non-finite</source>
        <translation>非有限值</translation>
    </message>
    <message>
        <source>norm</source>
        <translation>范数</translation>
    </message>
    <message>
        <source>not comparable</source>
        <translation>无法比较</translation>
    </message>
    <message>
        <source>rank %1</source>
        <translation>rank %1</translation>
    </message>
    <message>
        <source>ratio B / A</source>
        <translation>比值 B / A</translation>
    </message>
    <message>
        <source>relative error</source>
        <translation>相对误差</translation>
    </message>
    <message>
        <source>rows</source>
        <translation>行数</translation>
    </message>
    <message>
        <source>yes</source>
        <translation>是</translation>
    </message>
</context>
<context>
    <name>rundiff::ChartBar</name>
    <message>
        <source>&amp;Filter Metrics</source>
        <translation>筛选指标(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Logarithmic Y</source>
        <translation>对数 Y 轴(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Reset Zoom</source>
        <translation>重置缩放(&amp;R)</translation>
    </message>
    <message>
        <source>Affects only the charts, never the verdict</source>
        <translation>只影响图表，不影响结论</translation>
    </message>
    <message>
        <source>B − A</source>
        <translation>B − A</translation>
    </message>
    <message>
        <source>B − A &amp;Strip</source>
        <translation>B − A 差值条(&amp;S)</translation>
    </message>
    <message>
        <source>Bands</source>
        <translation>区间带</translation>
    </message>
    <message>
        <source>Chart Controls</source>
        <translation>图表工具栏</translation>
    </message>
    <message>
        <source>Epoch</source>
        <translation>Epoch</translation>
    </message>
    <message>
        <source>Filter metrics</source>
        <translation>筛选指标</translation>
    </message>
    <message>
        <source>Ignore &amp;Outliers</source>
        <translation>忽略离群值(&amp;O)</translation>
    </message>
    <message>
        <source>Ignore outliers</source>
        <translation>忽略离群值</translation>
    </message>
    <message>
        <source>Log x</source>
        <translation>对数 x</translation>
    </message>
    <message>
        <source>Log y</source>
        <translation>对数 y</translation>
    </message>
    <message>
        <source>Logarithmic &amp;X</source>
        <translation>对数 X 轴(&amp;X)</translation>
    </message>
    <message>
        <source>Reset zoom</source>
        <translation>重置缩放</translation>
    </message>
    <message>
        <source>Samples seen</source>
        <translation>已见样本数</translation>
    </message>
    <message>
        <source>Seeds as &amp;Bands</source>
        <translation>多种子显示为区间带(&amp;B)</translation>
    </message>
    <message>
        <source>Smoothing</source>
        <translation>平滑</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>步</translation>
    </message>
    <message>
        <source>Wall time</source>
        <translation>实际耗时</translation>
    </message>
    <message>
        <source>X axis</source>
        <translation>X 轴</translation>
    </message>
</context>
<context>
    <name>rundiff::ChartCard</name>
    <message>
        <source>CSV file (*.csv)</source>
        <translation>CSV 文件 (*.csv)</translation>
    </message>
    <message>
        <source>Copy Data as CSV</source>
        <translation>复制数据为 CSV</translation>
    </message>
    <message>
        <source>Copy Image</source>
        <translation>复制图片</translation>
    </message>
    <message>
        <source>Maximize</source>
        <translation>最大化</translation>
    </message>
    <message>
        <source>Metric to pair with %1:</source>
        <translation>与 %1 配对的指标：</translation>
    </message>
    <message>
        <source>Pair Metrics</source>
        <translation>指标配对</translation>
    </message>
    <message>
        <source>Pair with Another Metric…</source>
        <translation>与另一个指标配对…</translation>
    </message>
    <message>
        <source>Pin</source>
        <translation>置顶</translation>
    </message>
    <message>
        <source>Save Data as CSV…</source>
        <translation>保存数据为 CSV…</translation>
    </message>
    <message>
        <source>Save Image…</source>
        <translation>保存图片…</translation>
    </message>
    <message>
        <source>There is no unpaired metric to pair with %1.</source>
        <translation>没有未配对的指标可与 %1 配对。</translation>
    </message>
    <message>
        <source>Undo Manual Pairing</source>
        <translation>取消手动配对</translation>
    </message>
</context>
<context>
    <name>rundiff::ChartGrid</name>
    <message>
        <source>Charts</source>
        <translation>图表</translation>
    </message>
    <message>
        <source>Check a run in the table to plot it.</source>
        <translation>在表格中勾选一个运行即可绘制。</translation>
    </message>
    <message>
        <source>Loss and quality</source>
        <translation>损失与质量</translation>
    </message>
    <message>
        <source>No metric matches the filter.</source>
        <translation>没有符合筛选条件的指标。</translation>
    </message>
    <message>
        <source>No points yet.</source>
        <translation>还没有数据点。</translation>
    </message>
    <message>
        <source>Other metrics</source>
        <translation>其他指标</translation>
    </message>
    <message>
        <source>Pinned</source>
        <translation>已置顶</translation>
    </message>
</context>
<context>
    <name>rundiff::ChartView</name>
    <message>
        <source>%1, by epoch</source>
        <translation>%1，按 epoch</translation>
    </message>
    <message>
        <source>%1, by samples seen</source>
        <translation>%1，按已见样本数</translation>
    </message>
    <message>
        <source>Chart of %1</source>
        <translation>%1 的图表</translation>
    </message>
    <message>
        <source>Loading…</source>
        <translation>正在加载…</translation>
    </message>
</context>
<context>
    <name>rundiff::CrosshairTooltip</name>
    <message>
        <source>%1 s</source>
        <translation>%1 秒</translation>
    </message>
    <message>
        <source>%1 samples</source>
        <translation>%1 个样本</translation>
    </message>
    <message>
        <source>%1 to %2</source>
        <translation>%1 至 %2</translation>
    </message>
    <message>
        <source>B − A</source>
        <translation>B − A</translation>
    </message>
    <message>
        <source>Values at the crosshair</source>
        <translation>十字线处的值</translation>
    </message>
    <message numerus="yes">
        <source>and %n more</source>
        <translation>
            <numerusform>另有 %n 项</numerusform>
        </translation>
    </message>
    <message>
        <source>epoch %1</source>
        <translation>epoch %1</translation>
    </message>
    <message>
        <source>nearest</source>
        <translation>最近</translation>
    </message>
    <message>
        <source>seeds</source>
        <translation>种子</translation>
    </message>
    <message>
        <source>smoothed</source>
        <translation>平滑后</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>第 %1 步</translation>
    </message>
    <message>
        <source>value</source>
        <translation>值</translation>
    </message>
</context>
<context>
    <name>rundiff::DiagnosisPane</name>
    <message>
        <source>%1 failed</source>
        <translation>%1 失败</translation>
    </message>
    <message>
        <source>Causes and evidence appear here once there is a verdict.</source>
        <translation>得出结论后，这里会显示原因和证据。</translation>
    </message>
    <message>
        <source>Caveats</source>
        <translation>结论的局限</translation>
    </message>
    <message>
        <source>Changed</source>
        <translation>有改动</translation>
    </message>
    <message>
        <source>Diagnosis</source>
        <translation>诊断</translation>
    </message>
    <message>
        <source>Error origins</source>
        <translation>误差来源</translation>
    </message>
    <message>
        <source>In both runs: %1</source>
        <translation>两个运行都有：%1</translation>
    </message>
    <message>
        <source>Metrics used for the verdict</source>
        <translation>用于结论的指标</translation>
    </message>
    <message>
        <source>Next: %1</source>
        <translation>下一步：%1</translation>
    </message>
    <message>
        <source>Other metrics (mean)</source>
        <translation>其他指标（均值）</translation>
    </message>
    <message>
        <source>Show step %1</source>
        <translation>查看第 %1 步</translation>
    </message>
    <message>
        <source>Warnings for %1</source>
        <translation>%1 的警告</translation>
    </message>
    <message numerus="yes">
        <source>and %n more</source>
        <translation>
            <numerusform>另有 %n 项</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>rundiff::DifferencesPane</name>
    <message>
        <source>Changed</source>
        <translation>有改动</translation>
    </message>
    <message>
        <source>Changed paths, hosts and timestamps</source>
        <translation>不同的路径、主机和时间戳</translation>
    </message>
    <message>
        <source>Changed, but unlikely to matter</source>
        <translation>有改动，但不太可能有影响</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>差异</translation>
    </message>
    <message>
        <source>Hardware</source>
        <translation>硬件</translation>
    </message>
    <message>
        <source>No known difference</source>
        <translation>没有已知差异</translation>
    </message>
    <message>
        <source>Packages</source>
        <translation>软件包</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
</context>
<context>
    <name>rundiff::HeatMapView</name>
    <message>
        <source>Heat map of modules by steps</source>
        <translation>模块 × 步的热力图</translation>
    </message>
    <message>
        <source>Loading…</source>
        <translation>正在加载…</translation>
    </message>
    <message>
        <source>step %1, %2: %3</source>
        <translation>第 %1 步，%2：%3</translation>
    </message>
</context>
<context>
    <name>rundiff::JobsPane</name>
    <message>
        <source>%1 min left</source>
        <translation>剩余 %1 分钟</translation>
    </message>
    <message>
        <source>%1 s left</source>
        <translation>剩余 %1 秒</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>%v of %m steps</source>
        <translation>%v / %m 步</translation>
    </message>
    <message>
        <source>Jobs</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source>Progress of %1</source>
        <translation>%1 的进度</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>The bisection was stopped. Click Bisect to resume it.</source>
        <translation>二分排查已停止。点击“二分排查”可继续。</translation>
    </message>
    <message>
        <source>running</source>
        <translation>运行中</translation>
    </message>
    <message>
        <source>starting</source>
        <translation>启动中</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>第 %1 步</translation>
    </message>
    <message>
        <source>waiting</source>
        <translation>等待中</translation>
    </message>
</context>
<context>
    <name>rundiff::Legend</name>
    <message>
        <source>Legend</source>
        <translation>图例</translation>
    </message>
</context>
<context>
    <name>rundiff::MainWindow</name>
    <message>
        <source>%1 — Rundiff</source>
        <translation>%1 — Rundiff</translation>
    </message>
    <message>
        <source>&amp;About Rundiff</source>
        <translation>关于 Rundiff(&amp;A)</translation>
    </message>
    <message>
        <source>&amp;Attach Settings or Packages to the Run…</source>
        <translation>为运行附加设置或软件包(&amp;A)…</translation>
    </message>
    <message>
        <source>&amp;Charts</source>
        <translation>图表(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Dark</source>
        <translation>深色(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Go To</source>
        <translation>转到(&amp;G)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;Light</source>
        <translation>浅色(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Mouse and Keyboard Controls</source>
        <translation>鼠标和键盘操作(&amp;M)</translation>
    </message>
    <message>
        <source>&amp;New Run</source>
        <translation>新建运行(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Open Log Directory…</source>
        <translation>打开日志目录(&amp;O)…</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>退出(&amp;Q)</translation>
    </message>
    <message>
        <source>&amp;Recent Workspaces</source>
        <translation>最近的工作区(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Runs</source>
        <translation>运行(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Stop All Jobs</source>
        <translation>停止所有任务(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;System Default</source>
        <translation>跟随系统(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;System Theme</source>
        <translation>跟随系统配色(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Train</source>
        <translation>训练(&amp;T)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&lt;table cellspacing=6&gt;&lt;tr&gt;&lt;td&gt;Zoom&lt;td&gt;drag a box, Ctrl+wheel, or + and −&lt;tr&gt;&lt;td&gt;Pan&lt;td&gt;Shift+drag, the middle button, or Shift+arrow&lt;tr&gt;&lt;td&gt;Reset&lt;td&gt;double-click, or Ctrl+0&lt;tr&gt;&lt;td&gt;Read values&lt;td&gt;hover, or the left and right arrows&lt;tr&gt;&lt;td&gt;Pin, maximize&lt;td&gt;P, M&lt;tr&gt;&lt;td&gt;Copy, save, pair&lt;td&gt;right-click, or the menu key&lt;tr&gt;&lt;td&gt;Select a heat map cell&lt;td&gt;click, or the arrows&lt;tr&gt;&lt;td&gt;Label the heat map&apos;s rows&lt;td&gt;N&lt;/table&gt;</source>
        <translation>&lt;table cellspacing=6&gt;&lt;tr&gt;&lt;td&gt;缩放&lt;td&gt;拖出方框、Ctrl+滚轮，或 + 和 −&lt;tr&gt;&lt;td&gt;平移&lt;td&gt;Shift+拖动、鼠标中键，或 Shift+方向键&lt;tr&gt;&lt;td&gt;重置&lt;td&gt;双击，或 Ctrl+0&lt;tr&gt;&lt;td&gt;读取数值&lt;td&gt;悬停，或左右方向键&lt;tr&gt;&lt;td&gt;置顶、最大化&lt;td&gt;P、M&lt;tr&gt;&lt;td&gt;复制、保存、配对&lt;td&gt;右键，或菜单键&lt;tr&gt;&lt;td&gt;选择热力图单元格&lt;td&gt;单击，或方向键&lt;tr&gt;&lt;td&gt;显示热力图各行名称&lt;td&gt;N&lt;/table&gt;</translation>
    </message>
    <message>
        <source>About Rundiff</source>
        <translation>关于 Rundiff</translation>
    </message>
    <message>
        <source>Attach to %1</source>
        <translation>附加到 %1</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Cell</source>
        <translation>单元格</translation>
    </message>
    <message>
        <source>Charts</source>
        <translation>图表</translation>
    </message>
    <message>
        <source>Closing the window stops all jobs. Their partial runs are saved.</source>
        <translation>关闭窗口会停止所有任务。每个运行已完成的部分都会保存。</translation>
    </message>
    <message>
        <source>Diagnosis</source>
        <translation>诊断</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>差异</translation>
    </message>
    <message>
        <source>Follow &amp;Growing Logs</source>
        <translation>跟随不断增长的日志(&amp;G)</translation>
    </message>
    <message>
        <source>Heat Map</source>
        <translation>热力图</translation>
    </message>
    <message>
        <source>Import a Text Log with a &amp;Pattern…</source>
        <translation>按模式导入文本日志(&amp;P)…</translation>
    </message>
    <message>
        <source>Import progress</source>
        <translation>导入进度</translation>
    </message>
    <message>
        <source>Importing… %p%</source>
        <translation>正在导入… %p%</translation>
    </message>
    <message>
        <source>Jobs</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Jobs are running</source>
        <translation>仍有任务在运行</translation>
    </message>
    <message>
        <source>L&amp;anguage</source>
        <extracomment>Keep the English word too, so that users can find this menu in a language that they cannot read.</extracomment>
        <translation>语言 / Language(&amp;A)</translation>
    </message>
    <message>
        <source>Mouse and Keyboard Controls</source>
        <translation>鼠标和键盘操作</translation>
    </message>
    <message>
        <source>No installed font supports Chinese. Install one, such as Noto Sans CJK (fonts-noto-cjk on Debian and Ubuntu).</source>
        <translation>本机没有支持中文的字体。请安装一种，例如 Noto Sans CJK（Debian 和 Ubuntu 上为 fonts-noto-cjk）。</translation>
    </message>
    <message>
        <source>Open Log &amp;Files…</source>
        <translation>打开日志文件(&amp;F)…</translation>
    </message>
    <message>
        <source>Open Log Directory</source>
        <translation>打开日志目录</translation>
    </message>
    <message>
        <source>Open Log Directory…</source>
        <translation>打开日志目录…</translation>
    </message>
    <message>
        <source>Open Log Files</source>
        <translation>打开日志文件</translation>
    </message>
    <message>
        <source>Open or Create a &amp;Workspace…</source>
        <translation>打开或新建工作区(&amp;W)…</translation>
    </message>
    <message>
        <source>Re&amp;load Logs of Shown Runs</source>
        <translation>重新加载所显示运行的日志(&amp;L)</translation>
    </message>
    <message>
        <source>Rerun</source>
        <translation>重跑</translation>
    </message>
    <message>
        <source>Run the &amp;Demo</source>
        <translation>运行演示(&amp;D)</translation>
    </message>
    <message>
        <source>Run the Demo</source>
        <translation>运行演示</translation>
    </message>
    <message>
        <source>Rundiff %1 finds where two training runs diverge.
It is free software under the GNU General Public License, version 3.

The German and Chinese translations were made by a language model.</source>
        <translation>Rundiff %1 用于找出两次训练从何处开始出现分歧。
它是自由软件，遵循 GNU 通用公共许可证第 3 版。

德文和中文翻译由语言模型完成。</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Text Logs</source>
        <translation>文本日志</translation>
    </message>
    <message>
        <source>The language changes at the next start, or if you select it again after all jobs have finished.</source>
        <translation>语言将在下次启动时切换；也可以等所有任务结束后再选一次。</translation>
    </message>
    <message>
        <source>This &amp;Chart</source>
        <translation>当前图表(&amp;C)</translation>
    </message>
    <message>
        <source>Workspace</source>
        <translation>工作区</translation>
    </message>
</context>
<context>
    <name>rundiff::NoticeBar</name>
    <message numerus="yes">
        <source>%n message(s)</source>
        <translation>
            <numerusform>%n 条消息</numerusform>
        </translation>
    </message>
    <message>
        <source>All messages</source>
        <translation>全部消息</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Messages</source>
        <translation>消息</translation>
    </message>
</context>
<context>
    <name>rundiff::PatternDialog</name>
    <message>
        <source>&amp;Save and Import</source>
        <translation>保存并导入(&amp;S)</translation>
    </message>
    <message>
        <source>A regular expression. Each named group is a metric, except step, epoch and batch, which give the x position. The pattern is saved in %1 and applies to every text log.</source>
        <translation>请输入正则表达式。每个命名分组是一个指标，但 step、epoch 和 batch 除外，它们决定数据点的横坐标。该模式保存在 %1 中，对所有文本日志生效。</translation>
    </message>
    <message>
        <source>Enter a regular expression.</source>
        <translation>请输入模式。</translation>
    </message>
    <message>
        <source>Line</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Log lines</source>
        <translation>日志行</translation>
    </message>
    <message>
        <source>Parsed as</source>
        <translation>解析结果</translation>
    </message>
    <message>
        <source>Pattern</source>
        <translation>模式</translation>
    </message>
    <message>
        <source>Pattern for %1</source>
        <translation>%1 的模式</translation>
    </message>
    <message>
        <source>The pattern matches %1 of %2 lines.</source>
        <translation>该模式匹配 %2 行中的 %1 行。</translation>
    </message>
</context>
<context>
    <name>rundiff::ReportSaver</name>
    <message>
        <source>Saved %1.</source>
        <translation>已保存 %1。</translation>
    </message>
</context>
<context>
    <name>rundiff::RerunButtons</name>
    <message>
        <source>An imported run has no stored command. Pass one with:</source>
        <translation>导入的运行没有命令。请指定一次：</translation>
    </message>
    <message>
        <source>Rerun Both in Lockstep</source>
        <translation>锁步重跑两侧</translation>
    </message>
    <message>
        <source>Rerun Unchanged</source>
        <translation>原样重跑</translation>
    </message>
    <message>
        <source>Rerun with %1</source>
        <translation>用 %1 重跑</translation>
    </message>
    <message>
        <source>Run More Seeds (%1)</source>
        <translation>运行更多种子（%1）</translation>
    </message>
</context>
<context>
    <name>rundiff::RerunPane</name>
    <message>
        <source>&amp;Bisect</source>
        <translation>二分排查(&amp;B)</translation>
    </message>
    <message>
        <source>&amp;Rerun</source>
        <translation>重跑(&amp;R)</translation>
    </message>
    <message>
        <source>Bisect</source>
        <translation>二分排查</translation>
    </message>
    <message>
        <source>Bisect the differences to find those that make the compared run diverge from the baseline</source>
        <translation>通过二分排查找出是哪些差异使被比较的运行与基线出现分歧</translation>
    </message>
    <message>
        <source>Command for %1</source>
        <translation>%1 的命令</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Failed: %1</source>
        <translation>失败：%1</translation>
    </message>
    <message>
        <source>Lockstep</source>
        <translation>锁步</translation>
    </message>
    <message>
        <source>Number of runs to start, with consecutive seeds from the current seed</source>
        <translation>要启动的运行数，种子从当前值起递增</translation>
    </message>
    <message>
        <source>Output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>Record a &amp;Command…</source>
        <translation>录制命令(&amp;C)…</translation>
    </message>
    <message>
        <source>Record a Command</source>
        <translation>录制命令</translation>
    </message>
    <message>
        <source>Record…</source>
        <translation>录制…</translation>
    </message>
    <message>
        <source>Rerun</source>
        <translation>重跑</translation>
    </message>
    <message>
        <source>Rerun settings</source>
        <translation>重跑的设置</translation>
    </message>
    <message>
        <source>Revert</source>
        <translation>还原</translation>
    </message>
    <message>
        <source>Run a training command with tracing</source>
        <translation>执行并追踪您自己的训练命令</translation>
    </message>
    <message>
        <source>Run the original and the changed script together; the changed one starts each step from the original&apos;s weights, so that accumulated drift cannot hide a fault</source>
        <translation>同时运行原脚本及其改动版，改动版每步都从原脚本的权重出发，使问题不会被累积的漂移掩盖</translation>
    </message>
    <message>
        <source>Runs %1</source>
        <translation>将执行 %1</translation>
    </message>
    <message>
        <source>Seeds</source>
        <translation>种子数</translation>
    </message>
    <message>
        <source>Select a run to rerun it.</source>
        <translation>选择一个运行来重跑。</translation>
    </message>
    <message>
        <source>Set Command…</source>
        <translation>设置命令…</translation>
    </message>
    <message>
        <source>Show &amp;Output</source>
        <translation>显示输出(&amp;O)</translation>
    </message>
    <message>
        <source>Stop the rerun as soon as it has diverged</source>
        <translation>重跑一出现分歧就停止</translation>
    </message>
    <message>
        <source>Until diverged</source>
        <translation>出现分歧即停</translation>
    </message>
</context>
<context>
    <name>rundiff::RunsModel</name>
    <message numerus="yes">
        <source>%n run(s)</source>
        <translation>
            <numerusform>%n 个运行</numerusform>
        </translation>
    </message>
    <message>
        <source>Baseline</source>
        <translation>基线</translation>
    </message>
    <message>
        <source>Make this the baseline</source>
        <translation>设为基线</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Status</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>The last value of %1</source>
        <translation>%1 的最后一个值</translation>
    </message>
    <message>
        <source>The setting %1</source>
        <translation>设置 %1</translation>
    </message>
</context>
<context>
    <name>rundiff::RunsPane</name>
    <message>
        <source>%1 is still running. Stop it first.</source>
        <translation>%1 仍在运行。请先停止它。</translation>
    </message>
    <message>
        <source>&amp;Automatic Color</source>
        <translation>自动颜色(&amp;A)</translation>
    </message>
    <message>
        <source>&amp;Color…</source>
        <translation>颜色(&amp;C)…</translation>
    </message>
    <message>
        <source>&amp;Delete</source>
        <translation>删除(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Filter Runs</source>
        <translation>筛选运行(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Remove from Group</source>
        <translation>移出分组(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Show or Hide</source>
        <translation>显示或隐藏(&amp;S)</translation>
    </message>
    <message>
        <source>Add to &amp;Group…</source>
        <translation>加入分组(&amp;G)…</translation>
    </message>
    <message numerus="yes">
        <source>Delete %n Run(s)</source>
        <translation>
            <numerusform>删除 %n 个运行</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Deleted %n run(s). Press %1 to undo.</source>
        <translation>
            <numerusform>已删除 %n 个运行。按 %1 可撤销。</numerusform>
        </translation>
    </message>
    <message>
        <source>Filter by name, note or lr=0.1</source>
        <translation>按名称、备注或 lr=0.1 筛选</translation>
    </message>
    <message>
        <source>Filter runs</source>
        <translation>筛选运行</translation>
    </message>
    <message>
        <source>Group</source>
        <translation>分组</translation>
    </message>
    <message>
        <source>Group Auto&amp;matically</source>
        <translation>自动分组(&amp;M)</translation>
    </message>
    <message>
        <source>Make &amp;Baseline</source>
        <translation>设为基线(&amp;B)</translation>
    </message>
    <message>
        <source>Name of a new or existing group:</source>
        <translation>分组名称（新建或已有）：</translation>
    </message>
    <message>
        <source>Not&amp;es…</source>
        <translation>备注(&amp;E)…</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>Re&amp;name</source>
        <translation>重命名(&amp;N)</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Show &amp;Only These</source>
        <translation>只显示这些(&amp;O)</translation>
    </message>
    <message>
        <source>new group</source>
        <translation>新分组</translation>
    </message>
</context>
<context>
    <name>rundiff::SettingsForm</name>
    <message>
        <source>Additional arguments for the script</source>
        <translation>要追加给脚本的参数</translation>
    </message>
    <message>
        <source>Environment</source>
        <translation>环境变量</translation>
    </message>
    <message>
        <source>Environment variables for the training process; they override the run&apos;s</source>
        <translation>训练进程的环境变量，会覆盖该运行原有的值</translation>
    </message>
    <message>
        <source>More arguments</source>
        <translation>更多参数</translation>
    </message>
    <message>
        <source>NAME=VALUE …</source>
        <translation>名称=值 …</translation>
    </message>
</context>
<context>
    <name>rundiff::TracePane</name>
    <message>
        <source>&amp;Name Every Visible Module</source>
        <translation>显示每个可见模块的名称(&amp;N)</translation>
    </message>
    <message>
        <source>&lt;b&gt;Trace&lt;/b&gt;</source>
        <translation>&lt;b&gt;追踪&lt;/b&gt;</translation>
    </message>
    <message>
        <source>All phases</source>
        <translation>所有阶段</translation>
    </message>
    <message>
        <source>Copy the Heat Map</source>
        <translation>复制热力图</translation>
    </message>
    <message>
        <source>Divergence</source>
        <translation>分歧位置</translation>
    </message>
    <message>
        <source>Names</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Save the Heat Map…</source>
        <translation>保存热力图…</translation>
    </message>
    <message>
        <source>Show Where the &amp;Traces Diverge</source>
        <translation>显示追踪的分歧位置(&amp;T)</translation>
    </message>
    <message>
        <source>The phase that the heat map shows</source>
        <translation>热力图显示的阶段</translation>
    </message>
</context>
<context>
    <name>rundiff::VerdictBar</name>
    <message>
        <source>%1 This verdict compares only these two runs, not their seed groups.</source>
        <translation>%1此结论只比较这两个运行，不比较它们的种子分组。</translation>
    </message>
    <message>
        <source>Comparing…</source>
        <translation>正在比较…</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Copy the &amp;Verdict</source>
        <translation>复制结论(&amp;V)</translation>
    </message>
    <message>
        <source>Copy the Full Re&amp;port</source>
        <translation>复制完整报告(&amp;P)</translation>
    </message>
    <message>
        <source>Markdown with an image (*.md)</source>
        <translation>带图片的 Markdown (*.md)</translation>
    </message>
    <message>
        <source>Report…</source>
        <translation>报告…</translation>
    </message>
    <message>
        <source>Sav&amp;e a Report…</source>
        <translation>保存报告(&amp;E)…</translation>
    </message>
    <message>
        <source>Self-contained HTML page (*.html)</source>
        <translation>单个 HTML 页面 (*.html)</translation>
    </message>
    <message>
        <source>Show a second run, or rerun this one with a setting changed, to get a verdict.</source>
        <translation>再显示一个运行，或修改某项设置后重跑此运行，即可得到结论。</translation>
    </message>
    <message>
        <source>Still running. Provisional verdict: %1</source>
        <translation>仍在运行。目前：%1</translation>
    </message>
    <message>
        <source>The run to compare with the baseline</source>
        <translation>与基线比较的运行</translation>
    </message>
    <message>
        <source>Waiting for the first points…</source>
        <translation>正在等待最初的数据点…</translation>
    </message>
    <message>
        <source>Zoom to divergence</source>
        <translation>放大到该处</translation>
    </message>
    <message>
        <source>Zoom to the &amp;Divergence</source>
        <translation>放大到分歧处(&amp;D)</translation>
    </message>
    <message>
        <source>no verdict</source>
        <translation>暂无结论</translation>
    </message>
    <message>
        <source>running</source>
        <translation>运行中</translation>
    </message>
</context>
<context>
    <name>store.corrupt_data</name>
    <message>
        <source>%1 is corrupt: &quot;%2&quot; failed the integrity check.</source>
        <translation>%1 已损坏：“%2”未通过完整性检查。</translation>
    </message>
</context>
<context>
    <name>store.create_directory_failed</name>
    <message>
        <source>Cannot create directory %1: %2</source>
        <translation>无法创建目录 %1：%2</translation>
    </message>
</context>
<context>
    <name>store.duplicate_run_name</name>
    <message>
        <source>A run named &quot;%1&quot; already exists.</source>
        <translation>名为“%1”的运行已存在。</translation>
    </message>
</context>
<context>
    <name>store.empty_run_name</name>
    <message>
        <source>A run name cannot be empty.</source>
        <translation>运行名称不能为空。</translation>
    </message>
</context>
<context>
    <name>store.external_data</name>
    <message>
        <source>Cannot read %1: it references external data.</source>
        <translation>无法读取 %1：它引用了外部数据。</translation>
    </message>
</context>
<context>
    <name>store.invalid_file</name>
    <message>
        <source>%1 is corrupt or is not a run file (%2).</source>
        <translation>%1 已损坏或不是运行文件（%2）。</translation>
    </message>
</context>
<context>
    <name>store.lock_failed</name>
    <message>
        <source>Cannot write to %1: %2</source>
        <translation>无法写入文件夹 %1：%2</translation>
    </message>
</context>
<context>
    <name>store.not_a_run_file</name>
    <message>
        <source>%1 is an HDF5 file, but not a Rundiff run.</source>
        <translation>%1 是 HDF5 文件，但不是 Rundiff 的运行。</translation>
    </message>
</context>
<context>
    <name>store.open_workspace_failed</name>
    <message>
        <source>Cannot open the workspace %1: %2</source>
        <translation>无法打开工作区 %1：%2</translation>
    </message>
</context>
<context>
    <name>store.read_failed</name>
    <message>
        <source>Cannot read %1: %2</source>
        <translation>无法读取 %1：%2</translation>
    </message>
</context>
<context>
    <name>store.repacked_file</name>
    <message>
        <source>Cannot read %1: it was compressed or repacked by another program.</source>
        <translation>无法读取 %1：它已被其他程序压缩或重新打包。</translation>
    </message>
</context>
<context>
    <name>store.run_name_too_long</name>
    <message>
        <source>Run name &quot;%1&quot; is too long.</source>
        <translation>运行名称“%1”过长。</translation>
    </message>
</context>
<context>
    <name>store.run_not_found</name>
    <message>
        <source>The run no longer exists in workspace %1.</source>
        <translation>该运行已不在工作区 %1 中。</translation>
    </message>
</context>
<context>
    <name>store.run_not_stored</name>
    <message>
        <source>&quot;%1&quot; was not stored. %2</source>
        <translation>“%1”未能保存。%2</translation>
    </message>
</context>
<context>
    <name>store.unsupported_format_version</name>
    <message>
        <source>%1 has format version %2, but the maximum supported version is %3. Upgrade Rundiff to open it.</source>
        <translation>%1 的格式版本为 %2，但支持的最高版本为 %3。请升级 Rundiff 后再打开。</translation>
    </message>
</context>
<context>
    <name>store.write_failed</name>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>无法写入 %1：%2</translation>
    </message>
</context>
<context>
    <name>system.eacces</name>
    <message>
        <source>Permission denied</source>
        <translation>权限不够</translation>
    </message>
</context>
<context>
    <name>system.eaddrinuse</name>
    <message>
        <source>Address already in use</source>
        <translation>地址已被占用</translation>
    </message>
</context>
<context>
    <name>system.edquot</name>
    <message>
        <source>Disk quota exceeded</source>
        <translation>超出磁盘配额</translation>
    </message>
</context>
<context>
    <name>system.eexist</name>
    <message>
        <source>File exists</source>
        <translation>文件已存在</translation>
    </message>
</context>
<context>
    <name>system.efbig</name>
    <message>
        <source>File too large</source>
        <translation>文件过大</translation>
    </message>
</context>
<context>
    <name>system.eio</name>
    <message>
        <source>Input/output error</source>
        <translation>输入/输出错误</translation>
    </message>
</context>
<context>
    <name>system.eisdir</name>
    <message>
        <source>Is a directory</source>
        <translation>是一个目录</translation>
    </message>
</context>
<context>
    <name>system.emfile</name>
    <message>
        <source>Too many open files</source>
        <translation>打开的文件过多</translation>
    </message>
</context>
<context>
    <name>system.enametoolong</name>
    <message>
        <source>File name too long</source>
        <translation>文件名过长</translation>
    </message>
</context>
<context>
    <name>system.enoent</name>
    <message>
        <source>No such file or directory</source>
        <translation>没有那个文件或目录</translation>
    </message>
</context>
<context>
    <name>system.enospc</name>
    <message>
        <source>No space left on device</source>
        <translation>设备上没有空间</translation>
    </message>
</context>
<context>
    <name>system.enotdir</name>
    <message>
        <source>Not a directory</source>
        <translation>不是目录</translation>
    </message>
</context>
<context>
    <name>system.eperm</name>
    <message>
        <source>Operation not permitted</source>
        <translation>不允许的操作</translation>
    </message>
</context>
<context>
    <name>system.erofs</name>
    <message>
        <source>Read-only file system</source>
        <translation>只读文件系统</translation>
    </message>
</context>
<context>
    <name>training.batch_size_too_large</name>
    <message>
        <source>batch_size %1 exceeds the %2 training samples.</source>
        <translation>batch_size %1 超过了 %2 个训练样本。</translation>
    </message>
</context>
<context>
    <name>training.bucket_count</name>
    <message>
        <source>Gradient buckets: %1.</source>
        <translation>梯度桶：%1。</translation>
    </message>
</context>
<context>
    <name>training.create_directory_failed</name>
    <message>
        <source>Cannot create the journal directory %1: %2</source>
        <translation>无法创建追踪日志目录 %1：%2</translation>
    </message>
</context>
<context>
    <name>training.cuda_graph_untraced</name>
    <message>
        <source>Forward and backward passes are not traced with cuda_graph=true.</source>
        <translation>cuda_graph=true 时不追踪前向和反向传播。</translation>
    </message>
</context>
<context>
    <name>training.tracing_unavailable</name>
    <message>
        <source>Tracing is disabled. %1</source>
        <translation>追踪已禁用。%1</translation>
    </message>
</context>
<context>
    <name>training.unused_parameters</name>
    <message>
        <source>DDP cannot all-reduce the gradients, because these parameters were unused in the backward pass: %1. Set find_unused_parameters=true.</source>
        <translation>DDP 无法对梯度做 all-reduce，因为以下参数在反向传播中未被使用：%1。请设置 find_unused_parameters=true。</translation>
    </message>
</context>
<context>
    <name>training.world_size_mismatch</name>
    <message>
        <source>world_size is %1, but the number of started ranks is %2. Start multiple ranks with `rundiff train`, torchrun or srun.</source>
        <translation>world_size 为 %1，但已启动的 rank 数为 %2。请用 `rundiff train`、torchrun 或 srun 启动多个 rank。</translation>
    </message>
</context>
<context>
    <name>worker.missing_arguments</name>
    <message>
        <source>Expected exactly one RECIPE and --journal DIR. See --help.</source>
        <translation>需要恰好一个 RECIPE 和 --journal DIR。请参见 --help。</translation>
    </message>
</context>
<context>
    <name>worker.missing_option_value</name>
    <message>
        <source>Option %1 requires a value.</source>
        <translation>选项 %1 需要一个值。</translation>
    </message>
</context>
<context>
    <name>worker.settings_heading</name>
    <message>
        <source>
Settings:
</source>
        <translation>
设置：
</translation>
    </message>
</context>
<context>
    <name>worker.unknown_option</name>
    <message>
        <source>Unknown option %1. See --help.</source>
        <translation>未知选项 %1。请参见 --help。</translation>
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
        <translation>用法：rundiff-worker RECIPE --journal DIR [--rendezvous FILE] [--set NAME=VALUE]...

训练配方的一个 rank。`rundiff train`、torchrun 或 srun 为每个 rank 启动一个 worker。

  --journal DIR       所有 rank 的输出目录；可用 `rundiff import DIR` 读取
  --rendezvous FILE   供同一台机器上各 rank 会合的新文件
  --set NAME=VALUE    覆盖一项设置

配方：
</translation>
    </message>
</context>
</TS>
