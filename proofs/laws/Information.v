(** The chain rule and the symmetry of mutual information, in bits.

    X is the branch and Y the class of a random row. Each quantity has its own definition, as in
    [puretree.information], so that none of the identities holds by construction. *)

From Puretree Require Export Impurities Gain.

Definition transpose (T : table) : table := fun j i => T i j.

(** H(X), H(Y), H(X,Y), H(Y|X) and I(X;Y). H(X|Y) is H(Y|X) of the transpose. *)
Definition split_information r k T : R := entropy r (normalize r (sizes k T)).
Definition class_entropy r k T : R := entropy k (normalize k (parent r T)).
Definition joint_entropy r k T : R :=
  sum r (fun i => sum k (fun j => - xlog2x (T i j / total r k T))).
Definition conditional_entropy r k T : R :=
  sum r (fun i => sizes k T i / total r k T * entropy k (normalize k (T i))).
Definition mutual_information r k T : R :=
  let n := total r k T in
  sum r (fun i => sum k (fun j =>
    T i j / n * ln (n * T i j / (sizes k T i * parent r T j)) / ln 2)).

Lemma ln_quotient x y : 0 < x -> 0 < y -> ln (x / y) = ln x - ln y.
Proof. intros. unfold Rdiv. rewrite ln_mult, ln_Rinv; auto using Rinv_0_lt_compat. Qed.

Lemma xlog2x_fraction x n :
  0 <= x -> 0 < n -> - xlog2x (x / n) = (x * (ln n / ln 2) - xlog2x x) / n.
Proof.
  intros [Hx | <-] Hn; unfold xlog2x; [| lra].
  rewrite ln_quotient by easy. pose proof ln2_pos. field. lra.
Qed.

(** n H = n log n - sum of c log c. Every identity below is linear in such terms. *)
Lemma entropy_mass k v : nonneg k v ->
  mass k (entropy k) v = xlog2x (sum k v) - sum k (fun j => xlog2x (v j)).
Proof.
  intros Hv. destruct (sum_nonneg k v Hv) as [Hn | Hn].
  - unfold mass, entropy.
    rewrite (sum_ext k (fun j => - _)
      (fun j => (v j * (ln (sum k v) / ln 2) - xlog2x (v j)) / sum k v)).
    + rewrite sum_div, sum_minus, sum_scale_r. unfold xlog2x at 2. pose proof ln2_pos. field. lra.
    + intros j Hj. rewrite normalize_at by easy. auto using xlog2x_fraction.
  - rewrite mass_empty, <- Hn, sum_zero; unfold xlog2x; [lra | | easy].
    intros j Hj. rewrite (terms_of_zero_sum k v j); auto; lra.
Qed.

Lemma entropy_of_counts k v : nonneg k v -> 0 < sum k v ->
  entropy k (normalize k v) = (xlog2x (sum k v) - sum k (fun j => xlog2x (v j))) / sum k v.
Proof. intros Hv Hn. rewrite <- entropy_mass by easy. unfold mass. field. lra. Qed.

Lemma counts_transpose r k T : counts r k T -> counts k r (transpose T).
Proof. intros HT j Hj i Hi. now apply HT. Qed.

Lemma total_transpose r k T : total k r (transpose T) = total r k T.
Proof. apply sum_parent. Qed.

Lemma joint_entropy_transpose r k T : joint_entropy k r (transpose T) = joint_entropy r k T.
Proof. unfold joint_entropy. rewrite total_transpose. apply sum_swap. Qed.

Section Table.
  Variables (r k : nat) (T : table).
  Hypotheses (HT : counts r k T) (Hn : 0 < total r k T).
  Let n := total r k T.
  Let cells := sum r (fun i => sum k (fun j => xlog2x (T i j))).
  Let branches := sum r (fun i => xlog2x (sizes k T i)).
  Let classes := sum k (fun j => xlog2x (parent r T j)).

  Lemma conditional_entropy_of_counts : conditional_entropy r k T = (branches - cells) / n.
  Proof.
    unfold branches, cells. rewrite <- sum_minus, <- sum_div. apply sum_ext. intros i Hi.
    unfold sizes. rewrite <- entropy_mass by auto. unfold mass, n. lra.
  Qed.

  Lemma joint_entropy_of_counts : joint_entropy r k T = (xlog2x n - cells) / n.
  Proof.
    replace (xlog2x n) with (sum r (sizes k T) * (ln n / ln 2)) by (unfold xlog2x, n, total; lra).
    unfold cells. rewrite <- sum_scale_r, <- sum_minus, <- sum_div. apply sum_ext. intros i Hi.
    unfold sizes. rewrite <- sum_scale_r, <- sum_minus, <- sum_div. apply sum_ext. intros j Hj.
    apply xlog2x_fraction; [now apply HT | easy].
  Qed.

  (** H(X,Y) = H(X) + H(Y|X) *)
  Theorem chain_rule : joint_entropy r k T = split_information r k T + conditional_entropy r k T.
  Proof.
    unfold split_information.
    rewrite joint_entropy_of_counts, conditional_entropy_of_counts, entropy_of_counts;
      auto using sizes_nonneg.
    unfold branches, n, total. lra.
  Qed.

  Lemma information_of_cell i j : (i < r)%nat -> (j < k)%nat ->
    T i j / n * ln (n * T i j / (sizes k T i * parent r T j)) / ln 2 =
    (T i j * (ln n / ln 2) + xlog2x (T i j)
      - T i j * (ln (sizes k T i) / ln 2) - T i j * (ln (parent r T j) / ln 2)) / n.
  Proof.
    intros Hi Hj. unfold xlog2x. destruct (HT i Hi j Hj) as [Hcell | <-]; [| lra].
    assert (T i j <= sizes k T i) by (apply term_le_sum; auto).
    assert (T i j <= parent r T j)
      by (apply (term_le_sum r (fun i => T i j)); [apply (counts_transpose r k T) |]; auto).
    unfold n. rewrite ln_quotient, !ln_mult; nra.
  Qed.

  Lemma mutual_information_of_counts :
    mutual_information r k T = (xlog2x n + cells - branches - classes) / n.
  Proof.
    unfold mutual_information. fold n.
    replace (xlog2x n) with (sum r (sizes k T) * (ln n / ln 2)) by (unfold xlog2x, n, total; lra).
    replace classes with (sum r (fun i => sum k (fun j => T i j * (ln (parent r T j) / ln 2)))).
    - unfold cells, branches. rewrite <- sum_scale_r, <- sum_plus, <- 2 sum_minus, <- sum_div.
      apply sum_ext. intros i Hi. rewrite (sum_ext k _ _ (fun j => information_of_cell i j Hi)).
      rewrite sum_div, 2 sum_minus, sum_plus, 2 (sum_scale_r k _ (T i)). unfold xlog2x, sizes. lra.
    - rewrite sum_swap. apply sum_ext. intros. rewrite sum_scale_r. unfold xlog2x, parent. lra.
  Qed.

  (** I(X;Y) = H(Y) - H(Y|X), the information gain. *)
  Theorem mutual_information_is_gain : mutual_information r k T = gain r k (entropy k) T.
  Proof.
    unfold gain. fold (conditional_entropy r k T).
    rewrite mutual_information_of_counts, conditional_entropy_of_counts, entropy_of_counts;
      rewrite ?sum_parent; auto using parent_nonneg.
    unfold classes, n. lra.
  Qed.
End Table.

(** H(X,Y) = H(Y) + H(X|Y) *)
Theorem chain_rule_reversed r k T : counts r k T -> 0 < total r k T ->
  joint_entropy r k T = class_entropy r k T + conditional_entropy k r (transpose T).
Proof.
  intros HT Hn. rewrite <- joint_entropy_transpose.
  apply chain_rule; [now apply counts_transpose | now rewrite total_transpose].
Qed.

Theorem mutual_information_symmetric r k T :
  mutual_information k r (transpose T) = mutual_information r k T.
Proof.
  unfold mutual_information. rewrite total_transpose, sum_swap.
  apply sum_ext. intros i _. apply sum_ext. intros j _. now rewrite (Rmult_comm (sizes k T i)).
Qed.

(** H(X) - H(X|Y) = H(Y) - H(Y|X) *)
Theorem information_gain_symmetric r k T : counts r k T -> 0 < total r k T ->
  gain k r (entropy r) (transpose T) = gain r k (entropy k) T.
Proof.
  intros HT Hn. rewrite <- !mutual_information_is_gain; rewrite ?total_transpose;
    auto using counts_transpose, mutual_information_symmetric.
Qed.
