// The classification of autograd nodes, and their traversal on a graph of plain structs.
#include "core/trace/autogradwalk.h"

#include <QTest>

using namespace rundiff;

namespace {

struct FakeNode {
    std::string name;
    std::vector<std::pair<FakeNode*, std::int64_t>> edges;
    bool isClaimed = false;
    /// The edge index and the site of each hook.
    std::vector<std::pair<std::int64_t, std::uint32_t>> hooks;
};

struct FakeAdapter {
    using Node = FakeNode*;
    using Input = AutogradInput<Node, int>;
    using Edge = std::pair<Node, std::int64_t>;

    static std::optional<NodeKind> tryClaim(Node node)
    {
        return !node || std::exchange(node->isClaimed, true) ? std::nullopt
                                                             : std::optional(classifyNodeName(node->name));
    }
    static const std::vector<Edge>& getEdges(Node node) { return node->edges; }
    static Node getTarget(const Edge& edge) { return edge.first; }
    static std::int64_t getOutputIndex(const Edge& edge) { return edge.second; }
    static void hookEdge(Node node, std::int64_t edgeIndex, std::uint32_t site, int /*shape*/)
    {
        node->hooks.emplace_back(edgeIndex, site);
    }
};

} // namespace

class AutogradWalkTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void nodesAreClassifiedByName()
    {
        for (const char* name : {"ReluBackward0", "MaxPool2DWithIndicesBackward0", "torch::autograd::CopySlices",
                                 "ClampBackward1", "TopkBackward0", "NormBackward1"}) {
            QVERIFY2(classifyNodeName(name).isNonSmooth, name);
        }
        for (const char* name : {"GeluBackward0", "LogSoftmaxBackward0", "NativeLayerNormBackward0",
                                 "MaxUnpool2DBackward0", "NllLossBackward0"}) {
            QVERIFY2(!classifyNodeName(name).isNonSmooth, name);
        }
        QVERIFY(classifyNodeName("RoundBackward0").isDiscontinuous);
        QVERIFY(!classifyNodeName("ReluBackward0").isDiscontinuous);
        QVERIFY(classifyNodeName("NllLoss2DBackward0").hasLabels);
        QVERIFY(classifyNodeName("AccumulateGrad").isLeaf);
    }

    void walkStopsAtInputsAndHooksOnlyTheirEdges()
    {
        FakeNode split{"ReluBackward0"};
        FakeNode round{"RoundBackward0", {{&split, 0}}};
        FakeNode add{"AddBackward0", {{nullptr, 0}, {&round, 0}, {&split, 1}}};
        const std::vector<FakeAdapter::Input> inputs{{&split, 1, 7}};
        const NodeKind kind = claimAutogradNodes(FakeAdapter(), {&add}, inputs);
        QVERIFY(kind.isDiscontinuous && !kind.isNonSmooth);
        QVERIFY(add.isClaimed && round.isClaimed && !split.isClaimed);
        QVERIFY(add.hooks == (decltype(add.hooks){{2, 7}}));
        QVERIFY(round.hooks.empty());
    }

    void nodesOfInnerCallAreSkipped()
    {
        FakeNode relu{"ReluBackward0"};
        FakeNode add{"AddBackward0", {{&relu, 0}}};
        QVERIFY(claimAutogradNodes(FakeAdapter(), {&relu}, {}).isNonSmooth);
        QVERIFY(!claimAutogradNodes(FakeAdapter(), {&add}, {}).isNonSmooth);
    }
};

QTEST_APPLESS_MAIN(AutogradWalkTest)
#include "autogradwalk_test.moc"
