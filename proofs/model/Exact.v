(** The exact scores order splits as the real-valued gains do. *)

From Coq Require Import QArith Qreals List.
From Puretree Require Export Scores Information.
Import ListNotations.
Open Scope R_scope.

Definition real_counts (counts : list nat) : vector := fun j => INR (nth j counts 0%nat).
Definition real_table (t : list (list nat)) : table := fun i => real_counts (nth i t []).
Definition real_gain k phi t : R := gain (length t) k phi (real_table t).
Definition real_cost k phi t : R := cost (length t) k phi (real_table t).
Definition real_total k t : R := total (length t) k (real_table t).
Definition has_classes (k : nat) (t : list (list nat)) : Prop := Forall (fun v => length v = k) t.

(** Two tables of one non-empty node. Their numbers of branches may differ. *)
Definition same_node k t u : Prop :=
  has_classes k t /\ has_classes k u /\ 0 < real_total k u /\
  forall j, (j < k)%nat -> parent (length t) (real_table t) j = parent (length u) (real_table u) j.

Definition orders_as_gain (score : list (list nat) -> Q) (phi : nat -> vector -> R) : Prop :=
  forall k t u, same_node k t u ->
  ((score t <= score u)%Q <-> real_gain k (phi k) t <= real_gain k (phi k) u).

(** * From lists and rationals to sums of reals *)

Definition sum_list {A} (f : A -> R) : list A -> R := fold_right (fun a others => f a + others) 0.

Lemma sum_nth {A} (f : A -> R) l default :
  sum (length l) (fun i => f (nth i l default)) = sum_list f l.
Proof. induction l; [easy |]. cbn [length]. rewrite sum_first. simpl. now rewrite IHl. Qed.

Lemma Q2R_Q_of_nat n : Q2R (Q_of_nat n) = INR n.
Proof. unfold Q2R. simpl. rewrite <- INR_IZR_INZ. lra. Qed.

Lemma Q2R_quotient a b : Q2R (a / b) = Q2R a / Q2R b.
Proof.
  destruct (Qeq_dec b 0) as [Hb |]; [| now apply Q2R_div].
  rewrite (Qeq_eqR (a / b) 0), (Qeq_eqR b 0 Hb), RMicromega.Q2R_0 by (rewrite Hb; apply Qmult_0_r).
  unfold Rdiv. rewrite Rinv_0. lra.
Qed.

Lemma Q2R_sum_Q {A} (f : A -> Q) l : Q2R (sum_Q f l) = sum_list (fun a => Q2R (f a)) l.
Proof. induction l; simpl; [apply RMicromega.Q2R_0 | now rewrite Q2R_plus, IHl]. Qed.

Lemma real_counts_nonneg k v : nonneg k (real_counts v).
Proof. intros j _. apply pos_INR. Qed.

Lemma sum_real_counts v : sum (length v) (real_counts v) = INR (list_sum v).
Proof.
  unfold real_counts. rewrite (sum_nth INR). induction v; simpl; [| rewrite plus_INR, IHv]; easy.
Qed.

Lemma real_cost_sum_list k phi t :
  real_cost k phi t = sum_list (fun v => mass k phi (real_counts v)) t.
Proof. apply (sum_nth (fun v => mass k phi (real_counts v))). Qed.

Lemma real_gain_le k phi t u : same_node k t u ->
  (real_gain k phi t <= real_gain k phi u <-> real_cost k phi u <= real_cost k phi t).
Proof. intros (_ & _ & Hn & Hsame). now apply gain_le_iff_cost. Qed.

Lemma Qle_iff a b : (a <= b)%Q <-> Q2R a <= Q2R b.
Proof. split; [apply Qle_Rle | apply Rle_Qle]. Qed.

(** * Gini and misclassification: a branch's score is its size minus its mass *)

Lemma size_minus_mass_orders (term : list nat -> Q) phi :
  (forall v, Q2R (term v) = INR (list_sum v) - mass (length v) (phi (length v)) (real_counts v)) ->
  orders_as_gain (sum_Q term) phi.
Proof.
  intros Hterm k t u Hnode. rewrite real_gain_le, Qle_iff by easy.
  assert (forall t, has_classes k t -> Q2R (sum_Q term t) = real_total k t - real_cost k (phi k) t)
    as Hscore.
  { clear - Hterm. intros t Ht. unfold real_total, total, sizes, real_table.
    rewrite Q2R_sum_Q, real_cost_sum_list, (sum_nth (fun v => sum k (real_counts v))).
    induction Ht as [| v t Hv _ IH]; simpl; [lra |].
    rewrite IH, Hterm, <- sum_real_counts, Hv. lra. }
  destruct Hnode as (Ht & Hu & _ & Hsame). rewrite !Hscore by easy.
  enough (real_total k t = real_total k u) by lra.
  unfold real_total. rewrite <- !sum_parent. now apply sum_ext.
Qed.

Lemma gini_mass k v : mass k (gini k) v = sum k v - sum k (fun j => v j * v j) / sum k v.
Proof.
  unfold mass, gini. destruct (Req_dec (sum k v) 0) as [-> | Hn].
  - unfold Rdiv. rewrite Rinv_0. lra.
  - rewrite <- sum_scale, <- sum_div, <- sum_minus. apply sum_ext. intros j Hj.
    rewrite normalize_at by easy. now field.
Qed.

Theorem gini_score_orders_as_gain : orders_as_gain gini_score gini.
Proof.
  apply size_minus_mass_orders. intros v.
  rewrite gini_mass, sum_real_counts, Q2R_quotient, Q2R_sum_Q, Q2R_Q_of_nat. unfold real_counts.
  rewrite (sum_nth (fun c => INR c * INR c)).
  replace (fun c => Q2R (Q_of_nat c * Q_of_nat c)) with (fun c => INR c * INR c); [lra |].
  extensionality c. now rewrite Q2R_mult, Q2R_Q_of_nat.
Qed.

Lemma misclassification_mass k v : nonneg k v ->
  mass k (misclassification k) v = sum k v - largest k v.
Proof.
  intros Hv. unfold mass, misclassification.
  enough (forall m, (m <= k)%nat -> sum k v * largest m (normalize k v) = largest m v) as <-;
    [lra | easy |].
  induction m; intros Hm; simpl; [lra |].
  rewrite <- RmaxRmult, IHm, normalize_at by (lia || now apply sum_nonneg). f_equal.
  destruct (Req_dec (sum k v) 0); [rewrite (terms_of_zero_sum k v m); auto; lra | now field].
Qed.

Lemma INR_max a b : INR (Nat.max a b) = Rmax (INR a) (INR b).
Proof.
  destruct (Nat.le_ge_cases a b);
    [rewrite Nat.max_r, Rmax_right | rewrite Nat.max_l, Rmax_left]; auto using le_INR.
Qed.

Lemma largest_real_counts v : largest (length v) (real_counts v) = INR (list_max v).
Proof.
  assert (forall k u, largest (S k) u = Rmax (u O) (largest k (fun j => u (S j)))) as Hfirst.
  { induction k; intros u; [apply Rmax_comm |].
    change (Rmax (largest (S k) u) (u (S k)) = Rmax (u O) (largest (S k) (fun j => u (S j)))).
    now rewrite IHk, <- Rmax_assoc. }
  induction v; [easy |]. cbn [length]. rewrite Hfirst. simpl list_max. now rewrite INR_max, <- IHv.
Qed.

Theorem misclassification_score_orders_as_gain :
  orders_as_gain misclassification_score misclassification.
Proof.
  apply size_minus_mass_orders. intros v.
  rewrite misclassification_mass, sum_real_counts, largest_real_counts, Q2R_Q_of_nat
    by apply real_counts_nonneg. lra.
Qed.

(** * Entropy: the score is 2 to the power of minus the cost *)

Lemma Q2R_self_power n : Q2R (self_power n) = Rpower 2 (xlog2x (INR n)).
Proof.
  unfold Q2R, Rpower, xlog2x. simpl. rewrite <- pow_IZR, <- INR_IZR_INZ. pose proof ln2_pos.
  replace (INR n * ln (INR n) / ln 2 * ln 2) with (INR n * ln (INR n)) by (field; lra).
  destruct n; [simpl; rewrite Rmult_0_l, exp_0; lra |].
  rewrite <- Rpower_pow by (apply lt_0_INR; lia). unfold Rpower. lra.
Qed.

Lemma Q2R_product_Q {A} (f : A -> Q) g l :
  Forall (fun a => Q2R (f a) = Rpower 2 (g a)) l -> Q2R (product_Q f l) = Rpower 2 (sum_list g l).
Proof.
  induction 1 as [| a l Ha _ IH]; simpl.
  - rewrite Rpower_O by lra. apply RMicromega.Q2R_1.
  - now rewrite Q2R_mult, Rpower_plus, Ha, IH.
Qed.

Theorem entropy_score_is_exponential k t :
  has_classes k t -> Q2R (entropy_score t) = Rpower 2 (- real_cost k (entropy k) t).
Proof.
  intros Ht. rewrite real_cost_sum_list.
  replace (- sum_list _ t) with (sum_list (fun v => - mass k (entropy k) (real_counts v)) t)
    by (clear; induction t; simpl; lra).
  apply Q2R_product_Q. revert Ht. apply Forall_impl. intros v <-.
  rewrite entropy_mass, sum_real_counts, Ropp_minus_distr by apply real_counts_nonneg.
  unfold real_counts, Rminus. rewrite (sum_nth (fun c => xlog2x (INR c))), Rpower_plus, Rpower_Ropp.
  rewrite Q2R_quotient, Q2R_self_power, (Q2R_product_Q _ (fun c => xlog2x (INR c))); [easy |].
  apply Forall_forall. auto using Q2R_self_power.
Qed.

Theorem entropy_score_orders_as_gain : orders_as_gain entropy_score entropy.
Proof.
  intros k t u Hnode.
  rewrite real_gain_le, Qle_iff, !(entropy_score_is_exponential k) by apply Hnode.
  split; intros H; [| apply Rle_Rpower; lra].
  apply Rnot_lt_le. intros Hlt%Ropp_lt_contravar%(Rpower_lt 2); lra.
Qed.
