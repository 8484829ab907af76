(** Gain ratio lies in [0, 1] and has the same zeros as Gini gain, but ranks splits differently. *)

From Puretree Require Export Information.
From Coq Require Import List.
Import ListNotations.

(** 0 when a single branch holds every row, as in [puretree.ratio]. *)
Definition gain_ratio (r k : nat) (T : table) : R :=
  if Req_EM_T (split_information r k T) 0 then 0
  else gain r k (entropy k) T / split_information r k T.

Lemma entropy_nonnegative k v : nonneg k v -> 0 <= entropy k (normalize k v).
Proof.
  intros Hv. apply sum_nonneg. intros j Hj. rewrite normalize_at by easy. unfold xlog2x.
  pose proof (term_le_sum k v j Hv Hj). destruct (Hv j Hj) as [Hpos | <-]; [| lra].
  assert (ln (v j / sum k v) <= 0).
  { rewrite ln_quotient by lra. destruct H as [H | <-]; [apply ln_increasing in H |]; lra. }
  assert (0 <= v j / sum k v) by (apply div_nonneg; lra).
  pose proof (div_nonneg (v j / sum k v * - ln (v j / sum k v)) (ln 2) ltac:(nra)
    (Rlt_le _ _ ln2_pos)). lra.
Qed.

Section Table.
  Variables (r k : nat) (T : table).
  Hypotheses (HT : counts r k T) (Hn : 0 < total r k T).

  (** By symmetry the gain is also H(X) - H(X|Y). *)
  Lemma information_gain_bounds : 0 <= gain r k (entropy k) T <= split_information r k T.
  Proof.
    split.
    - auto using gain_nonnegative, strictly_concave_concave, entropy_strictly_concave.
    - rewrite <- information_gain_symmetric by easy.
      change (split_information r k T - conditional_entropy k r (transpose T)
        <= split_information r k T).
      enough (0 <= conditional_entropy k r (transpose T)) by lra.
      pose proof (counts_transpose r k T HT). apply sum_nonneg. intros j Hj.
      apply Rmult_le_pos; [apply div_nonneg | apply entropy_nonnegative; auto].
      + apply sum_nonneg; auto.
      + rewrite total_transpose. lra.
  Qed.

  Lemma gain_ratio_times_split_information :
    gain_ratio r k T * split_information r k T = gain r k (entropy k) T.
  Proof.
    pose proof information_gain_bounds. unfold gain_ratio. destruct Req_EM_T; [lra | now field].
  Qed.

  Theorem gain_ratio_bounds : 0 <= gain_ratio r k T <= 1.
  Proof.
    pose proof information_gain_bounds. pose proof gain_ratio_times_split_information.
    unfold gain_ratio in *. destruct Req_EM_T; [lra |].
    assert (0 < split_information r k T) by lra. split; nra.
  Qed.

  Theorem gain_ratio_zero_iff_independent : gain_ratio r k T = 0 <-> independent r k T.
  Proof.
    rewrite <- (gain_zero_iff_independent k (entropy k)) by auto using entropy_strictly_concave.
    split; intros Hzero.
    - rewrite <- gain_ratio_times_split_information, Hzero. lra.
    - unfold gain_ratio. rewrite Hzero. destruct Req_EM_T; lra.
  Qed.

  Theorem gain_ratio_and_gini_same_zeros : gain_ratio r k T = 0 <-> gain r k (gini k) T = 0.
  Proof.
    rewrite gain_ratio_zero_iff_independent. symmetry.
    auto using gain_zero_iff_independent, gini_strictly_concave.
  Qed.
End Table.

(** * Two splits of five rows that the criteria rank in opposite orders *)

Definition of_rows (rows : list (list R)) : table := fun i j => nth j (nth i rows []) 0.
Definition gini_prefers : table := of_rows [[1; 2]; [2; 0]].
Definition ratio_prefers : table := of_rows [[0; 1]; [3; 1]].

Lemma ln_of_powers (a b : R) (m n : nat) :
  0 < a -> 0 < b -> a ^ m < b ^ n -> INR m * ln a < INR n * ln b.
Proof. intros Ha Hb H. rewrite <- !ln_pow by easy. auto using ln_increasing, pow_lt. Qed.

(** The numerator and denominator of the gain ratio of a 2x2 table, by cells and margins. *)
Lemma two_by_two a b c d left right first second n :
  0 <= a -> 0 <= b -> 0 <= c -> 0 <= d -> 0 < n ->
  left = a + b -> right = c + d -> first = a + c -> second = b + d -> n = left + right ->
  let T := of_rows [[a; b]; [c; d]] in
  let S := xlog2x n - xlog2x left - xlog2x right in
  gain_ratio 2 2 T * S =
  S + xlog2x a + xlog2x b + xlog2x c + xlog2x d - xlog2x first - xlog2x second.
Proof.
  intros Ha Hb Hc Hd Hn -> -> -> -> -> T S.
  assert (counts 2 2 T) as HT by (intros [| [|]] ? [| [|]] ?; easy || lia).
  assert (0 < total 2 2 T) as Htotal by (cbv - [Rplus Rlt IZR]; lra).
  pose proof (gain_ratio_times_split_information 2 2 T HT Htotal) as H.
  unfold split_information in H.
  rewrite <- mutual_information_is_gain, mutual_information_of_counts, entropy_of_counts in H;
    auto using sizes_nonneg.
  set (ratio := gain_ratio 2 2 T) in *. cbv - [Rplus Rminus Rmult Rdiv IZR xlog2x ratio] in H.
  rewrite !Rplus_0_l in H. apply (Rmult_eq_reg_r (/ (a + b + (c + d)))); [unfold S; lra |].
  apply Rinv_neq_0_compat. lra.
Qed.

(** The ratios are 0.4325 and 0.4459. To show that 4/9 separates them, it suffices to compare
    integer powers of 2, 3 and 5. *)
Lemma ratios_separated : gain_ratio 2 2 gini_prefers < 4 / 9 < gain_ratio 2 2 ratio_prefers.
Proof.
  assert (58 * ln 2 < 25 * ln 5 /\ 11 * ln 2 < 7 * ln 3 /\ 15 * ln 5 < 22 * ln 3 /\
          1 * ln 3 < 1 * ln 5) as (H25 & H23 & H53 & H35).
  { pose proof (ln_of_powers 2 5 58 25). pose proof (ln_of_powers 2 3 11 7).
    pose proof (ln_of_powers 5 3 15 22). pose proof (ln_of_powers 3 5 1 1).
    rewrite !INR_IZR_INZ in *. simpl Z.of_nat in *. repeat split; lra. }
  assert (ln 4 = 2 * ln 2) as Hfour by (replace 4 with (2 * 2) by lra; rewrite ln_mult; lra).
  pose proof ln2_pos as Hln2.
  assert (forall x, xlog2x x * ln 2 = x * ln x) as Hnats by (intros; unfold xlog2x; field; lra).
  split.
  - assert (gain_ratio 2 2 gini_prefers * (5 * ln 5 - 3 * ln 3 - 2 * ln 2) = 5 * ln 5 - 6 * ln 3);
      [| nra].
    epose proof (two_by_two 1 2 2 0 3 2 3 2 5 _ _ _ _ _ _ _ _ _ _) as H. simpl in H.
    apply (Rmult_eq_compat_r (ln 2)) in H. rewrite Rmult_assoc in H.
    repeat rewrite ?Rmult_minus_distr_r, ?Rmult_plus_distr_r in H.
    rewrite !Hnats, ln_1 in H. unfold gini_prefers. lra.
  - assert (gain_ratio 2 2 ratio_prefers * (5 * ln 5 - 8 * ln 2) = 5 * ln 5 - 10 * ln 2); [| nra].
    epose proof (two_by_two 0 1 3 1 1 4 3 2 5 _ _ _ _ _ _ _ _ _ _) as H. simpl in H.
    apply (Rmult_eq_compat_r (ln 2)) in H. rewrite Rmult_assoc in H.
    repeat rewrite ?Rmult_minus_distr_r, ?Rmult_plus_distr_r in H.
    rewrite !Hnats, ln_1, Hfour in H. unfold ratio_prefers. lra.
  Unshelve. all: lra.
Qed.

Theorem gain_ratio_and_gini_rank_differently :
  parent 2 gini_prefers 0%nat = parent 2 ratio_prefers 0%nat /\
  parent 2 gini_prefers 1%nat = parent 2 ratio_prefers 1%nat /\
  gain 2 2 (gini 2) ratio_prefers < gain 2 2 (gini 2) gini_prefers /\
  gain_ratio 2 2 gini_prefers < gain_ratio 2 2 ratio_prefers.
Proof.
  pose proof ratios_separated.
  repeat split; [cbv - [Rplus Rminus Rmult Rdiv Rlt IZR] .. |]; lra.
Qed.
