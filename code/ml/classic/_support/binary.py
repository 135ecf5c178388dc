"""只处理两个类别的分类器的基类。"""

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """告诉 scikit-learn 和“模型一览”：这个模型不做多分类。"""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
