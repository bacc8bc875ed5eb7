# The built-in patterns for text log lines. docs/textlogs.md describes the keys and the capture groups.
# The first matching pattern parses a line; one without groups discards it. Unmatched lines go to the general scanner.
# A match is cached for lines that differ only in numbers, so it must not depend on a digit outside a name or a model.

- name: LBANN
  contains: ' : '
  match: '(?P<model>[Mm]odel ?\d+)(?: \(instance (?P<rank>\d+)\))? (?P<split>training|validation|test|tournament)(?: epoch (?P<epoch>\d+))? (?P<name>[^:]+?)(?: statistics)? : (?P<value>[-+]?(?:[\d.]+(?:e[-+]?\d+)?%?|nan|inf))'
  rename: {training: train, validation: val, objective function: loss, model0: '', Model0: '', model 0: '', Model 0: ''}
  steps: epochs

- name: Megatron
  contains: ' iteration '
  match: ' iteration +(?P<step>\d+)/ *\d+ \|'
  pairs: true

- name: Megatron, evaluation
  contains: ' loss at '
  match: 'validation loss at iteration (?P<step>\d+)(?: on (?P<split>\w+) set)? *\|'
  pairs: true
  split: val
  rename: {validation: val, lm loss value: lm loss}

- name: Megatron, final evaluation
  contains: ' loss at the end'
  match: 'validation loss at the end of training for (?P<split>\w+) data *\|'
  pairs: true
  label: final
  rename: {lm loss value: lm loss}

- name: Megatron, arguments
  contains: '...'
  match: '^(?:[\w.-]+: )?  (?P<setting>[a-z]\w*) \.{3,} (?P<value>.*)'

- name: Megatron and DeepSpeed, timers
  contains: 'time (ms) |'
  match: 'time \(ms\) \|'

- name: DeepSpeed
  contains: ', skipped='
  match: '\[Rank (?P<rank>\d+)\] step=(?P<step>\d+), skipped=(?P<skipped>\d+), lr=\[(?P<lr>[^,\]]+)'

- name: DeepSpeed, throughput
  contains: 'SamplesPerSec='
  match: '/global_step=(?P<step>\d+),'
  pairs: true

- name: DeepSpeed, loss scaler and earlier throughput lines
  contains: '.py:'
  match: 'OVERFLOW!|\d+/\d+, \w*SamplesPerSec='

- name: DeepSpeed, pipeline engine
  contains: ' iter time (s): '
  match: 'steps: (?P<step>\d+) '
  pairs: true

- name: DeepSpeed-Chat
  contains: ', Rank: '
  match: 'Epoch: (?P<epoch>\d+), Step: (?P<step>\d+), Rank: (?P<rank>\d+),'
  pairs: true

- name: torchtitan, evaluation
  contains: 'validate step: '
  match: 'validate step: +(?P<step>\d+) '
  pairs: true
  split: val

- name: torchtitan
  contains: 'GiB('
  match: ' - step: +(?P<step>\d+) '
  pairs: true

- name: nanoGPT, evaluation
  contains: ': train loss '
  match: '^step (?P<step>\d+): '
  pairs: true
  rename: {train loss: train/loss, val loss: val/loss}

- name: nanoGPT speedruns, evaluation
  contains: ' val_loss:'
  match: '^step:(?P<step>\d+)/\d+ '
  pairs: true

- name: nanoGPT speedruns
  contains: ' train_time:'
  match: '^step:(?P<step>\d+)/\d+ '
  pairs: true

- name: llm.c
  contains: 's:'
  match: '^s:(?P<step>\d+) '
  pairs: true
  rename: {trl: train/loss, tel: val/loss, norm: grad_norm}

- name: verl
  contains: 'step:'
  match: '^step:(?P<step>\d+) - '
  pairs: true
  rename: {training/global_step: ''}

- name: Keras
  contains: ' - '
  match: '^ *(?P<batch>\d+)/(?P<batches>\d+|Unknown) (?:\[[=>.]*\] |━+ )?(?:- )?(?:ETA: [\d:]+s?|\d+s)(?: -)?(?: \d+[muµ]?s/(?:step|epoch|sample)(?: -)?)*'
  pairs: true
  steps: epochs

- name: Keras 2.0, one line an epoch
  contains: 's - loss: '
  match: '^ *(?:- )?\d+s - '
  pairs: true
  steps: epochs

- name: Lightning
  contains: 'v_num='
  match: '^Epoch (?P<epoch>\d+)(?:/\d+)?: +\d+%\|[^|]*\| (?P<batch>\d+)/(?P<batches>\d+) \[[^,]*,[^,\]]*'
  pairs: true
  rename: {v_num: ''}

- name: Lightning, test results
  contains: ' | '
  match: '^\| +(?P<name>(?:test|val)[_/]\S+) +\| +(?P<value>\S+) +\|$'

- name: MMEngine
  contains: '(train) '
  match: '(?:Epoch\(train\) +\[(?P<epoch>\d+)\]\[ *(?P<batch>\d+)/(?P<batches>\d+)|Iter\(train\) +\[ *(?P<step>\d+)/\d+)\]'
  pairs: true
  rename: {eta: ''}

- name: MMCV
  contains: ' - INFO - '
  match: ' - INFO - (?:Epoch \[(?P<epoch>\d+)\]\[(?P<batch>\d+)/(?P<batches>\d+)|Iter \[(?P<step>\d+)/\d+)\]\s+(?P<pairs>(?:lr|learning_rate)\w*: .*)'
  rename: {eta: ''}

- name: MMEngine and MMCV, evaluation
  contains: ') '
  match: '(?:Epoch|Iter)\((?P<split>val|test)\) +(?:\[(?P<epoch>\d+)\])??\[ *\d+(?:/\d+)?\](?:\s|$)'
  pairs: true
  rename: {eta: '', bbox_mAP_copypaste: '', segm_mAP_copypaste: ''}

- name: Detectron2
  contains: 'utils.events'
  match: 'utils\.events\b.*? iter: (?P<step>\d+) '
  pairs: true
  follows_evaluation: true

- name: Detectron2, inference progress
  contains: 'Inference done '
  match: 'Inference done \d+/\d+\. '

- name: timm
  contains: 'Train: '
  match: 'Train: (?P<epoch>\d+) \[ *(?P<batch>\d+)/(?P<batches>\d+) \([^\]]*\]'
  pairs: true

- name: timm, torchvision and the ImageNet example, evaluation batches
  contains: 'Test'
  match: 'Test:? \(?(?P<model>EMA)?\)?:? *\[ *(?P<batch>\d+)/(?P<batches>\d+)\](?:\s+eta: \S+)?(?P<pairs>\s+[^(]+\( *[-\d.e+naif]+\).*)'
  split: test
  means: true

- name: torchvision and the ImageNet example, evaluation summary
  contains: '@'
  match: '(?:Test: (?P<model>EMA)?|\*) +(?P<pairs>(?:Acc|Prec)@\d+:? +[\d.n].*)'
  split: test

- name: torchvision and the ImageNet example
  contains: 'Epoch: ['
  match: '^Epoch: \[(?P<epoch>\d+)\] *\[ *(?P<batch>\d+)/(?P<batches>\d+)\]'
  pairs: true
  rename: {eta: ''}

- name: PyTorch's tutorial and DeiT, test accuracy
  contains: 'ccuracy of the '
  match: 'Accuracy of the (?:network|model)(?: (?P<model>EMA))? on (?:the )?(?:\d+ )?(?P<split>test|train|val|validation) images(?: is)? ?: *(?P<Accuracy>[\d.]+(?: ?%)?)'
  rename: {validation: val}

- name: COCO evaluation
  contains: '@[ IoU='
  match: 'Average \w+ +(?P<name>\(A[PR]\) @\[[^\]]*\]) = +(?P<value>\S+)'
  split: val

- name: Ultralytics, evaluation
  contains: '     all  '
  match: '^ +all +\d+ +\d+ +(?P<precision>\S+) +(?P<recall>\S+) +(?P<mAP50>\S+) +(?P<mAP>\S+)(?: +(?P<mask_precision>\S+) +(?P<mask_recall>\S+) +(?P<mask_mAP50>\S+) +(?P<mask_mAP>\S+))? *$'
  split: val
  rename: {mAP: mAP50-95, mask_mAP: mask_mAP50-95}

- name: Darknet
  contains: ' avg'
  match: '^ *(?P<loss>[^ ,]+), (?P<avg_loss>\S+) avg(?: loss)?, (?P<lr>\S+) rate, (?P<seconds>\S+) seconds, (?P<step>\d+) images'

- name: ESPnet
  contains: 'epoch:train:'
  match: '(?P<epoch>\d+)epoch:train:\d+-(?P<batch>\d+)batch:'
  pairs: true

- name: Hugging Face Trainer
  contains: "'epoch': "
  match: "\\{(?P<pairs>'(?:loss|eval_[^']*|test_[^']*|train_runtime)': .*)"
  steps: lines

- name: Stable-Baselines3 and other two-column tables
  contains: '------------'
  match: '^-+$'
  rows: '^\| (?:(?P<section>\S+/) +\| +| *(?P<name>[^|]+?) +\| +(?P<value>[^|]*?) *)\|$'
  step_names: [time/total_timesteps, time/total timesteps, total_timesteps, misc/total_timesteps, TotalEnvInteracts, step, steps, Iteration, Epoch]

- name: Ray Tune and Ray Train
  contains: ' result '
  match: '^(?:│|\|) (?:Trial (?P<trial>\S+)|Training) result +(?:│|\|)$'
  rows: '^(?:(?:│|\|) (?P<name>\S+) +(?P<value>.*?) *(?:│|\|)|├─+┤|\+-+\+)$'
  step_names: [training_iteration]

- name: Ray Tune before 2.7
  contains: 'Result for '
  match: '^Result for (?P<trial>\S+):$'
  rows: '^  (?:(?P<name>[^ :][^:]*): (?P<value>[-+]?\d[\d.e+-]*|\.?nan)$|.*)'
  step_names: [training_iteration]
  rename: {pid: '', timestamp: '', date: '', node_ip: '', trial_id: '', experiment_id: ''}

- name: Ray Tune, status table
  match: '^(?:│|\|) \S+ +(?:\| )?(?:RUNNING|TERMINATED|PENDING|PAUSED|ERROR) |^Current best trial: '

- name: argparse
  contains: 'Namespace('
  match: 'Namespace\((?P<arguments>.*)\)'
